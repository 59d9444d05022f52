/* tutti-server: starts the parts in order, and stops them in reverse. */
#include <stdlib.h>

#include "net/advert.h"
#include "net/host_key.h"
#include "net/loop.h"
#include "net/service.h"
#include "os/log.h"
#include "server/api/api.h"
#include "server/api/router.h"
#include "server/app/banner.h"
#include "server/app/options.h"
#include "server/app/wiring.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/health.h"
#include "server/exhibit/hooks.h"
#include "server/http/keys.h"
#include "server/http/listener.h"
#include "server/http/public_url.h"
#include "server/http/tls.h"
#include "server/library/rescan.h"
#include "server/library/room_imports.h"
#include "server/library/room_packer.h"
#include "server/library/song_job.h"
#include "server/library/song_store.h"
#include "server/library/sources.h"
#include "server/rooms/rooms.h"
#include "server/speakers/pace.h"
#include "server/speakers/passes.h"
#include "server/speakers/server_clock.h"
#include "server/speakers/speakers.h"

enum { TICK_MS = 250 };

static char *folder, *host_key, *staff_key, *pass_key;

static void on_tick(uv_timer_t *timer) {
    (void)timer;
    const frame_time now = server_clock_frame();
    if (server_clock_renew_after_sleep()) wiring_wake(server_clock_epoch(), now);
    pace_tick(SECONDS(TICK_MS / 1e3), now);
    rescan_tick(health_lacks_songs(), (double)now / SONG_RATE);
    wiring_tick(now);
}

static void on_hang_up(uv_signal_t *handle, int number) {
    (void)handle, (void)number;
    rescan_start();
    config_file_reload();
}

static bool load(server_options *options, failure *why) {
    folder = host_key_folder(options->state_dir);
    if (!files_claim_folder(folder))
        return FAIL(why, "%s is in use by another tutti-server; give each its own --state-dir", folder);
    connection_limits_init(&options->limits);
    rooms_open(options->rooms_per_address);
    if (rooms_are_open()) room_songs_open(folder, options->room_quota);
    song_store_open(folder);
    sources_choose(options->songs, options->song_count, options->library);
    return rescan_load(!log_is_terminal(), why) && wiring_open_config(options->config, folder, options->listen, why);
}

static bool start(server_options *options, failure *why) {
    static uv_timer_t tick;
    static uv_signal_t hang_up;
    stamped_socket probes;
    if ((options->tls_cert && !tls_check_files(options->tls_cert, options->tls_key, why)) ||
        !listener_bind(options->listen, &options->port, &probes, why) || !load(options, why))
        return false;
    server_clock_start(probes);
    public_url_init((public_url_settings){options->public_url, options->listen, options->port, options->tls_cert});
    if (!http_open(
            (http_settings){router_route, api_body_limit, speakers_protocol(), options->tls_cert, options->tls_key},
            why) ||
        !(host_key = host_key_load(folder, why)) || !(staff_key = host_key_load_staff(folder, why)) ||
        !(pass_key = host_key_load_for_passes(folder, why)) ||
        !advert_start(folder, options->listen, options->port, options->tls_cert, why) ||
        !wiring_start(folder, server_clock_epoch(), wall_time_read, server_clock_frame(), why))
        return false;
    song_store_remove_strays();
    keys_set(host_key, staff_key);
    passes_set_key(pass_key);
    /* On a terminal the signal means that its window has closed, and ends the server. */
    uv_signal_init(uv_default_loop(), &hang_up);
    if (!log_is_terminal()) uv_signal_start(&hang_up, on_hang_up, SIGHUP);
    loop_timer_init(&tick, NULL);
    uv_timer_start(&tick, on_tick, TICK_MS, TICK_MS);
    listener_start();
    service_start();
    banner_print(options->port, host_key, server_clock_frame());
    return true;
}

static void stop(void) {
    song_job_cancel();
    loop_close();
    wiring_stop(server_clock_frame());
    server_clock_stop();
    hooks_free();
    rescan_free();
    song_job_free();
    room_imports_close();
    room_songs_close();
    library_free();
    song_store_close();
    free(pass_key);
    free(staff_key);
    free(host_key);
    free(folder);
}

int main(int argc, char **argv) {
    import_use_child(argc, argv);
    room_packer_run_if_asked(argc, argv);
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
