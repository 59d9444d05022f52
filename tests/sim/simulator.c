#include "tests/sim/simulator.h"

#include <string.h>

#include "core/clock/arrival.h"
#include "core/clock/browser_clock.h"
#include "core/clock/clock_sync.h"
#include "core/music/requests.h"
#include "core/music/scene_builder.h"
#include "tests/sim/ear.h"
#include "tests/sim/plain_method.h"
#include "tests/sim/trace.h"
#include "tests/support/made_song.h"

enum { PERIOD_FRAMES = 1024, QUEUED_PERIODS = 3, IN_FLIGHT = 1024, MAX_SCORES = 1 << 15 };

static const double JOINING_S = 18, SCORE_EVERY_S = 0.25, WANDER_PERIOD_S = 1200, REBOOTED_AT_NS = 7.3e9;
static const double LONGEST_SWING_S = 8, BROWSER_LATENCY_S = 0.05;

typedef struct {
    scenario setup;
    random_source random;
    sim_link link;
    struct {
        double arrives_s;
        uint8_t bytes[PROBE_BYTES];
    } replies[IN_FLIGHT];
    unsigned replies_sent, replies_read;
    clock_reading last_reading;

    clock_sync sync;
    plain_method plain;
    dac_fit dac;
    browser_clock browser;
    int64_t dac_frame;
    trace recorded;
    double swing_s, next_swing_s;
    score music;
    scene_builder builder;
    player speaker;

    outcome result;
    float recent[2];
    double next_score_s;
    int score_count, covered_count, sound_covered_count;
    double leads_us[MAX_SCORES], stated_us[MAX_SCORES];
    double errors_us[MAX_SCORES], clock_errors_us[MAX_SCORES], plain_errors_us[PLAIN_METHOD_LENGTHS][MAX_SCORES],
        uncertainties_us[MAX_SCORES];
} world;

static bool in_event(const scenario *setup, double t) {
    return t >= setup->event_s && (setup->event_length_s == 0 || t < setup->event_s + setup->event_length_s);
}

static double local_ns(const scenario *setup, double t) {
    const double asleep = setup->suspend ? fmin(fmax(0, t - setup->event_s), setup->event_length_s) : 0;
    const double wandered =
        setup->wander_ppm * WANDER_PERIOD_S / (2 * M_PI) * (1 - cos(2 * M_PI * t / WANDER_PERIOD_S));
    return (1234 + setup->uptime_s + t - asleep) * 1e9 + (t * setup->clock_ppm + wandered) * 1e3;
}

static double timer_ns(const scenario *setup, double t) {
    const double step = setup->timer_step_s * 1e9;
    return step > 0 ? (floor(local_ns(setup, t) / step) + 0.5) * step : local_ns(setup, t);
}

static uint32_t epoch_at(const scenario *setup, double t) { return 1 + (setup->server_restart && t >= setup->event_s); }

static double server_ns(const scenario *setup, uint32_t epoch, double t) {
    return epoch == 1 ? (setup->uptime_s + t) * 1e9 : REBOOTED_AT_NS + (t - setup->event_s) * 1e9;
}

static clock_reading read_clocks(const scenario *setup, double t) {
    const double step_ns = t >= setup->event_s ? setup->wall_step_s * 1e9 : 0;
    return (clock_reading){(int64_t)(timer_ns(setup, t) + step_ns), (int64_t)timer_ns(setup, t)};
}

static void take_replies(world *w, double t) {
    const clock_reading now = read_clocks(&w->setup, t);
    for (; w->replies_read < w->replies_sent && w->replies[w->replies_read % IN_FLIGHT].arrives_s <= t;
         w->replies_read++) {
        const int64_t stamp = read_clocks(&w->setup, w->replies[w->replies_read % IN_FLIGHT].arrives_s).wall_ns;
        clock_sync_answer(&w->sync, w->replies[w->replies_read % IN_FLIGHT].bytes, PROBE_BYTES,
                          (double)arrival_local_ns(w->last_reading, now, stamp));
        plain_method_add(&w->plain, &w->sync.latest_best);
    }
    w->last_reading = now;
    int64_t shift_frames;
    if (scene_builder_epoch_shift(&w->builder, &w->sync, &shift_frames)) { /* as a restarted server does */
        timeline_shift(&w->music.timeline, shift_frames);
        scene_builder_offer(&w->builder, w->sync.epoch, &w->music, NULL, 0);
    }
    scene_builder_update(&w->builder, &w->sync);
}

/* Returns the seconds until the next probe. */
static double probe(world *w, double t) {
    const scenario *setup = &w->setup;
    const bool event = in_event(setup, t), cut_off = event && setup->outage;
    const uint32_t epoch = epoch_at(setup, t);
    if (!cut_off) clock_sync_follow(&w->sync, epoch, PROBE_RATE_FULL, timer_ns(setup, t));
    take_replies(w, t);
    uint8_t *bytes = w->replies[w->replies_sent % IN_FLIGHT].bytes;
    const double wait_s = clock_sync_probe(&w->sync, timer_ns(setup, t), bytes) / 1e9 + 1e-3 * random_share(&w->random);
    const double received_s = cut_off ? NAN : link_carry_up(&w->link, t, event ? setup->extra_up_s : 0);
    if (isnan(received_s)) return wait_s;
    const double sent_s = received_s + 20e-6;
    probe_answer(bytes, epoch, (int64_t)server_ns(setup, epoch, received_s), (int64_t)server_ns(setup, epoch, sent_s));
    const double arrives_s = link_carry_down(&w->link, sent_s, event ? setup->extra_down_s : 0);
    if (!isnan(arrives_s)) w->replies[w->replies_sent++ % IN_FLIGHT].arrives_s = arrives_s;
    return wait_s;
}

static void score_frame(world *w, double t, const float frame[2]) {
    const scenario *setup = &w->setup;
    const double lead_us = ear_lead_s(frame, setup->uptime_s + t) * 1e6, error_us = fabs(lead_us);
    const double output_ns =
        setup->is_browser ? browser_clock_uncertainty_ns(&w->browser) : dac_fit_uncertainty_ns(&w->dac);
    const double stated_ns =
        hypot(clock_sync_uncertainty_ns(&w->sync, local_ns(setup, t)), output_ns + player_lag_ns(&w->speaker));
    if (1e3 * error_us > SYNC_UNSURE_NS && stated_ns <= SYNC_UNSURE_NS)
        w->result.misleading_s += PERIOD_FRAMES / setup->rate_hz;
    if (!isnan(error_us)) w->result.first_sound_s = fmin(w->result.first_sound_s, t);
    if (t < setup->scored_from_s) w->result.joining_max_us = fmax(w->result.joining_max_us, error_us);
    if (t < setup->scored_from_s || t < w->next_score_s || w->score_count == MAX_SCORES) return;
    w->next_score_s = t + SCORE_EVERY_S;
    w->result.silences += isnan(error_us);
    const double local = local_ns(setup, t), offset_ns = server_ns(setup, w->sync.map_epoch, t) - local;
    const double uncertainty_ns = clock_sync_uncertainty_ns(&w->sync, local);
    const double clock_error_ns = fabs(clock_map_offset_ns(&w->sync.map, local) - offset_ns);
    w->covered_count += clock_error_ns <= uncertainty_ns;
    w->sound_covered_count += 1e3 * error_us <= stated_ns;
    w->leads_us[w->score_count] = isnan(lead_us) ? INFINITY : lead_us;
    w->stated_us[w->score_count] = stated_ns / 1e3;
    w->clock_errors_us[w->score_count] = clock_error_ns / 1e3;
    w->uncertainties_us[w->score_count] = uncertainty_ns / 1e3;
    for (int i = 0; i < PLAIN_METHOD_LENGTHS; i++)
        w->plain_errors_us[i][w->score_count] = fabs(plain_method_offset_ns(&w->plain, i) - offset_ns) / 1e3;
    w->errors_us[w->score_count++] = isnan(error_us) ? INFINITY : error_us;
}

static void replay_trace(world *w, double leaves_s) {
    const scenario *setup = &w->setup;
    const double latency_s = BROWSER_LATENCY_S + (leaves_s > setup->event_s ? setup->latency_step_s : 0);
    for (trace_line line; trace_next(&w->recorded, leaves_s, &line);) {
        if (!isnan(line.second_late_s))
            browser_clock_observe_stamp(&w->browser, w->dac_frame, local_ns(setup, leaves_s + line.second_late_s));
        if (setup->is_browser)
            browser_clock_observe(&w->browser, w->dac_frame, local_ns(setup, leaves_s + line.late_s - latency_s),
                                  1e9 * latency_s);
        else
            dac_fit_observe(&w->dac, w->dac_frame, local_ns(setup, leaves_s + line.late_s));
    }
}

static void stamp_period(world *w, double leaves_s) {
    const scenario *setup = &w->setup;
    double late_s = fmod(random_log_normal(&w->random, 40e-6, 0.7), setup->pointer_step / setup->rate_hz);
    late_s += random_log_normal(&w->random, 1e-6, 2);
    if (setup->swing_s > 0 && leaves_s >= w->next_swing_s) {
        w->swing_s = random_within(&w->random, setup->swing_s);
        w->next_swing_s = leaves_s + LONGEST_SWING_S * random_share(&w->random);
    }
    if (setup->scatter_s > 0) late_s += random_within(&w->random, setup->scatter_s);
    dac_fit_observe(&w->dac, w->dac_frame,
                    timer_ns(setup, leaves_s + late_s + w->swing_s) + setup->timer_step_s * 1e9 / 2);
}

/* The card asks for a period whose first frame leaves at `leaves_s`. */
static void fill_period(world *w, double leaves_s) {
    const scenario *setup = &w->setup;
    (setup->trace ? replay_trace : stamp_period)(w, leaves_s);
    const dac_fit *fit = setup->is_browser ? browser_clock_fit(&w->browser) : &w->dac;
    const double listened_s = setup->listen_every_s > 0 ? fmod(leaves_s, setup->listen_every_s) : leaves_s;
    if (dac_fit_is_settled(fit) && (setup->listen_every_s == 0 || listened_s < 1)) {
        float out[2 * PERIOD_FRAMES];
        const double leaves_ns = setup->is_browser ? browser_clock_leaves_ns(&w->browser, w->dac_frame)
                                                   : dac_fit_leaves_ns(fit, w->dac_frame);
        player_render(&w->speaker, &w->builder.shown, leaves_ns, fit->frame_ns, out, PERIOD_FRAMES);
        w->result.clicks += ear_hears_click(out, PERIOD_FRAMES, w->recent);
        if (listened_s > 0.1) score_frame(w, leaves_s, out);
    } else {
        player_interrupt(&w->speaker);
        w->recent[0] = w->recent[1] = 0;
    }
    w->dac_frame += PERIOD_FRAMES;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(double *values, int count, double share) {
    qsort(values, count, sizeof *values, compare);
    return values[(int)ceil(share * (count - 1))];
}

static void set_up(world *w, scenario setup, unsigned seed) {
    memset(w, 0, sizeof *w);
    w->random = random_from_seed(seed);
    if (setup.scored_from_s == 0) setup.scored_from_s = JOINING_S;
    if (setup.rate_hz == 0) setup.rate_hz = SONG_RATE;
    if (setup.pointer_step == 0) setup.pointer_step = 1;
    if (setup.clock_ppm == 0) setup.clock_ppm = random_within(&w->random, 50);
    if (setup.card_ppm == 0) setup.card_ppm = random_within(&w->random, 100);
    w->setup = setup;
    w->link = (sim_link){.model = setup.network, .random = &w->random};
    w->result.first_sound_s = INFINITY;
    w->dac_frame = (int64_t)(setup.uptime_s * setup.rate_hz);
    if (setup.trace) trace_read(&w->recorded, setup.trace, setup.is_browser);
    clock_sync_init(&w->sync);
    dac_fit_init(&w->dac, setup.rate_hz);
    browser_clock_init(&w->browser, setup.rate_hz);
    player_init(&w->speaker, setup.rate_hz, 2);
    w->music = made_song_score(1);
    request_song(&w->music.timeline, ear_song(), -1);
    request_play(&w->music.timeline, 0);
    scene_builder_offer(&w->builder, 1, &w->music, NULL, 0);
    w->builder.shown.held = *ear_shelf();
}

outcome simulate(scenario setup, unsigned seed) {
    static world w;
    set_up(&w, setup, seed);
    setup = w.setup;
    const double latency_s = QUEUED_PERIODS * PERIOD_FRAMES / setup.rate_hz;
    for (double probe_s = 0, leaves_s = latency_s; leaves_s < setup.seconds;) {
        if (setup.suspend && in_event(&setup, leaves_s)) {
            probe_s = setup.event_s + setup.event_length_s;
            leaves_s = probe_s + latency_s;
            dac_fit_restart(&w.dac); /* the driver reports an underrun */
        } else if (probe_s < leaves_s - latency_s) {
            probe_s += probe(&w, probe_s);
        } else {
            fill_period(&w, leaves_s);
            const double ppm = setup.card_ppm - setup.wander_ppm * sin(2 * M_PI * leaves_s / WANDER_PERIOD_S);
            leaves_s += PERIOD_FRAMES / (setup.rate_hz * (1 + ppm * 1e-6));
            if (leaves_s >= setup.event_s) {
                leaves_s += setup.card_step_s;
                setup.card_step_s = 0;
            }
        }
    }
    w.result.p95_us = percentile(w.errors_us, w.score_count, 0.95);
    w.result.max_us = percentile(w.errors_us, w.score_count, 1);
    w.result.clock_p95_us = percentile(w.clock_errors_us, w.score_count, 0.95);
    w.result.plain_p95_us = INFINITY;
    for (int i = 0; i < PLAIN_METHOD_LENGTHS; i++)
        w.result.plain_p95_us = fmin(w.result.plain_p95_us, percentile(w.plain_errors_us[i], w.score_count, 0.95));
    w.result.median_uncertainty_us = percentile(w.uncertainties_us, w.score_count, 0.5);
    w.result.covered = (double)w.covered_count / w.score_count;
    w.result.wander_us = percentile(w.leads_us, w.score_count, 0.975) - percentile(w.leads_us, w.score_count, 0.025);
    w.result.sound_covered = (double)w.sound_covered_count / w.score_count;
    w.result.stated_us = percentile(w.stated_us, w.score_count, 0.5);
    return w.result;
}
