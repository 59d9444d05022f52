/* tutti-server: starts the parts in order, and stops them in reverse. */
#include <stdlib.h>

#include "net/host_key.h"
#include "net/loop_lws.h"
#include "net/service.h"
#include "os/log.h"
#include "server/advert.h"
#include "server/banner.h"
#include "server/carry.h"
#include "server/events.h"
#include "server/exhibit/exhibit.h"
#include "server/exhibit/wall_time.h"
#include "server/fan_out.h"
#include "server/guard.h"
#include "server/library.h"
#include "server/listener.h"
#include "server/options.h"
#include "server/pace.h"
#include "server/public_url.h"
#include "server/race/race.h"
#include "server/roster.h"
#include "server/server_clock.h"
#include "server/songs/kept.h"
#include "server/songs/song_job.h"
#include "server/speaker_socket.h"
#include "server/store.h"
#include "server/tls.h"

enum { TICK_MS = 250, SEND_BYTES = 65536 };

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

static char *staff_key;

static void on_tick(uv_timer_t *timer) {
    (void)timer;
    pace_tick(TICK_MS / 1e3);
    library_tick();
    exhibit_tick();
    for (int i = session_count() - 1; i >= 0; i--) {
        carry_tick(session_at(i));
        session_tick(session_at(i));
        roster_tick(session_at(i));
    }
}

static bool open_loop(const server_options *options, failure *why) {
    /* No pings: the library keeps its timers in one sorted list, so a join would take longer the more there are. */
    static const lws_retry_bo_t NO_PINGS;
    door_open(&options->door);
    struct lws_context_creation_info info = {
        .protocols = PROTOCOLS,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .retry_and_idle_policy = &NO_PINGS,
        .pvo = &SOCKET_PROTOCOL,
        .ssl_cert_filepath = options->tls_cert,
        .ssl_private_key_filepath = options->tls_key,
        .options = options->tls_cert ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
    };
    return loop_open(&info, why);
}

static bool load_show(const server_options *options, failure *why) {
    char *folder = host_key_folder(options->state_dir);
    const bool ok = library_load(options->songs, options->song_count, options->library, folder, why) &&
                    exhibit_open(options->config, folder, options->listen, why);
    free(folder);
    return ok;
}

static bool start(server_options *options, failure *why) {
    static uv_timer_t tick;
    stamped_socket probes;
    if ((options->tls_cert && !tls_check_files(options->tls_cert, options->tls_key, why)) || !load_show(options, why) ||
        !listener_bind(options->listen, &options->port, &probes, why))
        return false;
    server_clock_start(probes);
    public_url_init((public_url_settings){options->public_url, options->listen, options->port, options->tls_cert});
    if (!open_loop(options, why)) return false;
    fan_out_init();
    events_init();
    race_init();

    char *folder = host_key_folder(options->state_dir);
    char *key = store_open(folder, why) ? host_key_load(folder, why) : NULL;
    staff_key = key ? host_key_load_staff(folder, why) : NULL;
    const bool ok = staff_key && advert_start(options, folder, why) &&
                    (session_find(DEFAULT_SESSION) || session_make(DEFAULT_SESSION, true, why));
    if (ok) {
        kept_remove_strays();
        guard_set_keys(key, staff_key);
        exhibit_start();
        loop_timer_init(&tick, NULL);
        uv_timer_start(&tick, on_tick, TICK_MS, TICK_MS);
        listener_start();
        service_start();
        banner_print(options->port, key);
    }
    free(key);
    free(folder);
    return ok;
}

static void stop(void) {
    song_job_cancel();
    store_pause();
    loop_close();
    store_close();
    server_clock_stop();
    while (session_count()) session_free(session_at(0));
    speaker_free_all();
    exhibit_close();
    library_free();
    free(staff_key);
}

int main(int argc, char **argv) {
    server_options options = options_parse(argc, argv);
    failure why;
    wall_time_init();
    if (!start(&options, &why)) {
        log_error("%s", why.text);
        return EXIT_FAILURE;
    }
    loop_run();
    stop();
    return EXIT_SUCCESS;
}
