#include "tools/cli/calibrate/measuring.h"

#include "listening/listening.h"
#include "listening/microphone.h"
#include "net/loop.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/monotonic.h"
#include "tools/cli/calibrate/server_time.h"

/* Only the delays that are shown need the clocks, so they are not waited for long. */
static const double WARM_UP_NS = 1.5e9, GOOD_CLOCK_NS = 50e3;

typedef struct {
    remote *api;
    const volatile sig_atomic_t *interrupted;
    failure *why;
    hash client;
    uint32_t epoch;
} measuring;

static uv_timer_t tick;

static void on_tick(uv_timer_t *unused) {
    (void)unused;
    loop_stop();
}

static bool wait_a_moment(const measuring *run, json_t **report) {
    uv_timer_start(&tick, on_tick, LISTENING_STEP_MS, 0);
    loop_run();
    *report = NULL;
    return *run->interrupted ? FAIL(run->why, "interrupted") : listening_step(report, run->why);
}

static bool warm_up(const measuring *run) {
    const double until_ns = (double)monotonic_ns() + WARM_UP_NS;
    for (double now_ns; (now_ns = (double)monotonic_ns()) < until_ns;) {
        if (microphone_is_settled() && clock_sync_uncertainty_ns(server_time_clock(), now_ns) < GOOD_CLOCK_NS) break;
        json_t *report;
        if (!wait_a_moment(run, &report)) return false;
        json_decref(report);
    }
    return true;
}

/* Takes over `body`, which may be NULL. */
static json_t *call(const measuring *run, const char *method, const char *path, json_t *body) {
    if (body) json_object_set_new(body, "client", json_string(run->client.text));
    json_t *answer = remote_call(run->api, method, body, "sessions/%s/tuning%s", run->api->server.session, path);
    if (!answer) *run->why = run->api->why;
    return answer;
}

static bool listen_until_dismissed(const measuring *run) {
    for (json_t *report = json_object();;) {
        if (report) {
            json_t *answer = call(run, "POST", "/heard", report);
            const json_t *task = json_object_get(answer, "listen");
            const clock_sync *clock = server_time_clock();
            const bool is_over = json_is_null(task);
            const bool ok =
                answer && (is_over || listening_take_task(task, clock->map_epoch ? &clock->map : NULL, run->why));
            json_decref(answer);
            if (!ok || is_over) return ok;
        }
        if (!wait_a_moment(run, &report)) return false;
    }
}

static bool ask_epoch(measuring *run) {
    json_t *server = remote_call(run->api, "GET", NULL, "server");
    if (!server) return FAIL(run->why, "%s", run->api->why.text);
    const uint32_t epoch = (uint32_t)fields_number_or_0(server, "epoch"), earlier = run->epoch;
    json_decref(server);
    run->epoch = epoch;
    return !earlier || epoch == earlier || FAIL(run->why, "the server restarted during the run");
}

static json_t *tune(measuring *run, measuring_wishes wanted) {
    const microphone_place *place = wanted.place;
    json_t *status = call(run, "POST", "",
                          json_pack("{sb sb so*}", "levels", wanted.match_levels, "dry_run", wanted.dry_run, "position",
                                    place ? json_pack("[fff]", place->x, place->y, place->height) : NULL));
    if (!status) return NULL;
    json_decref(status);
    log_status("listening");
    const bool has_listened = listen_until_dismissed(run);
    log_status("%s", "");
    /* If this is lost, the hush ends by itself. */
    if (!has_listened)
        json_decref(remote_call(run->api, "DELETE", NULL, "sessions/%s/tuning", run->api->server.session));
    status = has_listened && ask_epoch(run) ? call(run, "GET", "", NULL) : NULL;
    if (!*fields_text(status, "problem")) return status;
    failure_set(run->why, "%s", fields_text(status, "problem"));
    json_decref(status);
    return NULL;
}

json_t *measuring_run(remote *api, measuring_wishes wanted, const volatile sig_atomic_t *interrupted, failure *why) {
    measuring run = {api, interrupted, why, hash_random(), 0};
    if (!ask_epoch(&run) || !listening_open(wanted.device, why)) return NULL;
    loop_timer_init(&tick, NULL);
    server_time_start(api->found, run.epoch);
    json_t *status = warm_up(&run) ? tune(&run, wanted) : NULL;
    server_time_stop();
    listening_close();
    return status;
}
