#include "tools/cli/calibrate/survey.h"

#include <stdlib.h>

#include "net/loop.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/monotonic.h"
#include "tools/cli/calibrate/microphone.h"
#include "tools/cli/calibrate/server_time.h"
#include "tools/cli/calibrate/takes.h"

enum { TICK_MS = 20 };

/* The microphone's rate takes a moment to learn. Our clock should be good by then, and must be usable soon after. */
static const double WARM_UP_NS = 1.5e9, PATIENCE_NS = 8e9;
static const double GOOD_CLOCK_NS = 50e3;
static const double MAX_WAIT_NS = 10e9; /* for a sweep, with the longest look-ahead and trim */
/* So that the last sample has come although the fits move. */
static const double SLACK_NS = 5e6;

typedef struct {
    remote *api;
    const volatile sig_atomic_t *interrupted;
    failure *why; /* of the whole run */
    uint32_t epoch;
} survey;

static uv_timer_t tick;

static void on_tick(uv_timer_t *unused) {
    (void)unused;
    loop_stop();
}

static bool wait_a_moment(const survey *run) {
    uv_timer_start(&tick, on_tick, TICK_MS, 0);
    loop_run();
    return *run->interrupted ? FAIL(run->why, "interrupted") : microphone_follow(run->why);
}

static double now_ns(void) { return (double)monotonic_ns(); }
static double own_uncertainty_ns(void) { return clock_sync_uncertainty_ns(server_time_clock(), now_ns()); }

static double local_ns_of(double server_ns) {
    const clock_map *map = &server_time_clock()->map;
    return map->local_ns + (server_ns - clock_map_server_ns(map, map->local_ns)) / (1 + map->drift);
}

static bool check_clock(const survey *run) {
    if (!server_time_clock()->map_epoch)
        return FAIL(run->why, "%s answers no clock probes; they need UDP to that port, with no proxy between",
                    run->api->server.authority);
    return (server_time_clock()->locked && !clock_sync_is_unsure(server_time_clock(), now_ns())) ||
           FAIL(run->why, "the clock of %s cannot be followed closely enough; try a cable", run->api->server.authority);
}

static bool warm_up(const survey *run) {
    log_status("learning the clocks");
    const double start_ns = now_ns();
    while (now_ns() < start_ns + (own_uncertainty_ns() < GOOD_CLOCK_NS ? WARM_UP_NS : PATIENCE_NS))
        if (!wait_a_moment(run)) return false;
    return check_clock(run);
}

static bool ask_epoch(survey *run) {
    json_t *server = remote_call(run->api, "GET", NULL, "server");
    if (!server) return FAIL(run->why, "%s", run->api->why.text);
    const uint32_t epoch = (uint32_t)fields_number_or_0(server, "epoch"), earlier = run->epoch;
    json_decref(server);
    run->epoch = epoch;
    if (!epoch) return FAIL(run->why, "%s is too old to calibrate with", run->api->server.authority);
    return !earlier || epoch == earlier || FAIL(run->why, "the server restarted during the run");
}

/* Adds the sweep that `announced` tells of to the takes, as the output's own delay and level. */
static bool listen_to(const survey *run, const json_t *announced, target *self, takes *so_far) {
    const double added_ms = fields_number_or_0(announced, "added_ms");
    const double due_ns = 1e9 * fields_number_or_0(announced, "frame") / SONG_RATE + 1e6 * added_ms;
    const double end_ns = due_ns + 1e9 * (RESPONSE_HEARD_FRAMES - RESPONSE_LEAD_FRAMES) / SONG_RATE + SLACK_NS;
    const double give_up_ns = now_ns() + MAX_WAIT_NS;
    while (microphone_heard_ns() < local_ns_of(end_ns) && now_ns() < give_up_ns)
        if (!wait_a_moment(run)) return false;
    if (!check_clock(run)) return false;

    recording heard;
    if (!microphone_take(local_ns_of(due_ns), 1e9 / (1 + server_time_clock()->map.drift), &heard, &so_far->why)) {
        so_far->lost_count++;
        return true;
    }
    direct_sound *found = &so_far->found[so_far->found_count];
    if (direct_sound_find(&heard, found, &so_far->why)) {
        found->level_db -= fields_number_or_0(announced, "gain_db");
        self->sound.added_ms = added_ms;
        so_far->found_count++;
    } else {
        so_far->refused_count++;
    }
    free(heard.samples);
    return true;
}

static bool measure(survey *run, target *self) {
    remote *api = run->api;
    const double its_clock_ms = fields_number_or_0(json_object_get(self->speaker, "clock"), "uncertainty_us") / 1000;
    takes so_far = {0};
    direct_sound mean;
    takes_verdict verdict = TAKES_AGAIN;
    while (verdict == TAKES_AGAIN) {
        json_t *body = json_pack("{ss si}", "signal", "sweep", "output", target_output_number(self));
        json_t *announced = remote_call(api, "POST", body, "sessions/%s/speakers/%s/test", api->server.session,
                                        fields_text(self->speaker, "id"));
        if (fields_number_or_0(announced, "epoch") != run->epoch) {
            json_decref(announced);
            so_far.why = api->why;
            if (!ask_epoch(run)) return false; /* otherwise the server is well, and the fault is this speaker's */
            break;
        }
        const bool goes_on = listen_to(run, announced, self, &so_far);
        json_decref(announced);
        if (!goes_on) return false;
        verdict = takes_judge(&so_far, its_clock_ms + own_uncertainty_ns() / 1e6, &mean);
    }
    if (verdict != TAKES_AGREED) {
        target_refuse(self, "%s", so_far.why.text);
        return true;
    }
    self->sound.delay_ms = mean.delay_ms - self->travel_ms;
    self->sound.level_db = mean.level_db;
    self->sound.phase = mean.phase;
    return true;
}

bool survey_run(remote *api, const char *device, target_list *list, const volatile sig_atomic_t *interrupted,
                failure *why) {
    survey run = {api, interrupted, why, 0};
    if (!ask_epoch(&run) || !microphone_open(device, why)) return false;
    loop_timer_init(&tick, NULL);
    server_time_start(api->found, run.epoch);
    bool ok = warm_up(&run);
    for (int i = 0; ok && i < list->count; i++) {
        log_status("listening to %s, %d of %d", list->items[i].label, i + 1, list->count);
        ok = list->items[i].refused || measure(&run, &list->items[i]);
    }
    log_status("%s", "");
    /* If this is lost, the hush ends by itself. */
    json_decref(remote_call(api, "DELETE", NULL, "sessions/%s/test", api->server.session));
    server_time_stop();
    microphone_close();
    return ok;
}
