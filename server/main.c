/* tutti-server: starts the parts in order, and stops them in reverse. */
#include <stdlib.h>
#include <sys/resource.h>

#include "net/host_key.h"
#include "net/loop.h"
#include "os/log.h"
#include "server/api.h"
#include "server/carry.h"
#include "server/library.h"
#include "server/listener.h"
#include "server/options.h"
#include "server/roster.h"
#include "server/server_clock.h"
#include "server/speaker_socket.h"
#include "server/store.h"

enum { TICK_MS = 250, MAX_DESCRIPTORS = 3 * MAX_SEATS, SEND_BYTES = 65536 };

static const struct lws_protocols PROTOCOLS[] = {
    {.name = "http",
     .callback = http_on_event,
     .per_session_data_size = sizeof(http_request),
     .tx_packet_size = SEND_BYTES},
    {.name = "tutti",
     .callback = speaker_socket_on_event,
     .per_session_data_size = sizeof(speaker_socket),
     .rx_buffer_size = 512,
     .tx_packet_size = SEND_BYTES},
    {0},
};

/* Sends a WebSocket that names no protocol to ours. */
static const struct lws_protocol_vhost_options IS_DEFAULT = {.name = "default", .value = ""};
static const struct lws_protocol_vhost_options SOCKET_PROTOCOL = {.name = "tutti", .value = "", .options = &IS_DEFAULT};

static void on_tick(uv_timer_t *timer) {
    (void)timer;
    for (int i = session_count() - 1; i >= 0; i--) {
        carry_tick(session_at(i));
        roster_tick(session_at(i));
    }
}

static bool open_loop(failure *why) {
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max < MAX_DESCRIPTORS ? descriptors.rlim_max : MAX_DESCRIPTORS;
    setrlimit(RLIMIT_NOFILE, &descriptors); /* libwebsockets sizes its tables by this */
    struct lws_context_creation_info info = {
        .protocols = PROTOCOLS, .port = CONTEXT_PORT_NO_LISTEN_SERVER, .pvo = &SOCKET_PROTOCOL};
    return loop_open(&info, why);
}

static bool open_state(const char *chosen_folder, failure *why) {
    char *folder = host_key_folder(chosen_folder);
    char *key = store_open(folder, why) ? host_key_load(folder, true, why) : NULL;
    if (key) api_set_key(key);
    const bool ok = key && (session_find(DEFAULT_SESSION) || session_make(DEFAULT_SESSION, true, why));
    free(key);
    free(folder);
    return ok;
}

static void announce(int port) {
    const session *first = session_find(DEFAULT_SESSION);
    const song *packed = wire_song_of(session_last_entry(first));
    const int layers = packed->shape.layer_count, arrangements = packed->shape.arrangement_count;
    log_line("serving \"%s\", %d layer%s in %d arrangement%s, on port %d", packed->title, layers,
             layers == 1 ? "" : "s", arrangements, arrangements == 1 ? "" : "s", port);
    if (first->stopped) log_line("the host has stopped the music; `tutti ctl play` starts it");
}

static bool start(server_options *options, failure *why) {
    stamped_socket probes;
    if (!library_load(options->songs, options->song_count, options->library, why) ||
        !listener_bind(options->listen, &options->port, &probes, why))
        return false;
    server_clock_start(probes);
    if (!open_loop(why) || !open_state(options->state_dir, why)) return false;
    static uv_timer_t tick;
    loop_timer_init(&tick, NULL);
    uv_timer_start(&tick, on_tick, TICK_MS, TICK_MS);
    listener_start();
    announce(options->port);
    return true;
}

static void stop(void) {
    store_pause();
    loop_close();
    store_close();
    server_clock_stop();
    while (session_count()) session_free(session_at(0));
    speaker_free_all();
    library_free();
}

int main(int argc, char **argv) {
    server_options options = options_parse(argc, argv);
    failure why;
    if (!start(&options, &why)) {
        log_error("%s", why.text);
        return EXIT_FAILURE;
    }
    loop_run();
    stop();
    return EXIT_SUCCESS;
}
