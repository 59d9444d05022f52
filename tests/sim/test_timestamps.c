/* The fit of a card's clock on recorded timestamps and on made ones. The network is a cable, so the errors are its. */
#include <stdio.h>

#include "core/clock/browser_clock.h"
#include "core/clock/clock_sync.h"
#include "tests/sim/simulator.h"
#include "tests/sim/trace.h"
#include "tests/support/check.h"

typedef struct {
    const char *name;
    /* Bounds for every seed: on the wander, the stated error, and the time spent over 2 ms out while not unsure. */
    double wander_us, stated_us, misleading_s;
    scenario setup;
} trial;

/* Scored from when the desk does. Through PulseAudio, Chromium's first timestamps are smooth and wrong. */
#define BROWSER(name) .trace = (name), .is_browser = true, .scored_from_s = 22

/* clang-format off */
static const trial TRIALS[] = {
    {"ALSA", 20, 30, 0, {.trace = "alsa"}},
    {"PipeWire", 150, 200, 0, {.trace = "pipewire"}},
    {"PulseAudio", 20, 30, 0, {.trace = "pulseaudio"}},
    {"ALSA's plug-in for PipeWire", 200, 300, 0, {.trace = "pipewire-plug-in"}},
    {"Chromium, PipeWire", 1000, 2000, 0.5, {BROWSER("chromium-pipewire")}},
    {"Chromium, PulseAudio", 1000, 600, 6, {BROWSER("chromium-pulseaudio")}},
    {"Firefox, PipeWire", 1000, 2000, 0.5, {BROWSER("firefox-pipewire")}},
    {"Firefox, PulseAudio", 1000, 2000, 0.5, {BROWSER("firefox-pulseaudio")}},
    {"WebKit, PipeWire", 1000, 2000, 1, {BROWSER("webkit-pipewire")}},
    {"WebKit, PulseAudio", 1000, 2000, 0.5, {BROWSER("webkit-pulseaudio")}},
    {"Chromium, 3 s after headphones", 4000, 13000, 7, {.trace = "chromium-pipewire", .is_browser = true, .event_s = 30,
                                                       .card_step_s = 0.15, .latency_step_s = 0.15, .scored_from_s = 33}},
    {"Firefox, 3 s after headphones", 1000, 2000, 0.5, {.trace = "firefox-pipewire", .is_browser = true, .event_s = 30,
                                                       .card_step_s = 0.15, .latency_step_s = 0.15, .scored_from_s = 33}},
    {"scatter of 1 ms", 150, 1400, 0, {.scatter_s = 1e-3}},
    {"scatter of 12 ms", 1300, 16000, 0.3, {.scatter_s = 12e-3}},
    {"scatter of 12 ms, swings of 5 ms", 9000, 20000, 0.3, {.scatter_s = 12e-3, .swing_s = 5e-3}},
    {"a card 0.5% fast", 25, 30, 0, {.card_ppm = 5000, .scored_from_s = 5}},
    {"a card 0.5% slow, in steps", 25, 80, 0.1, {.card_ppm = -5000, .pointer_step = 48, .scored_from_s = 5}},
    {"500 ppm fast, scatter of 1 ms", 220, 1400, 0, {.card_ppm = 500, .scatter_s = 1e-3}},
    {"4 s after a step of 3 ms", 10, 30, 1.5, {.event_s = 20, .card_step_s = 3e-3, .scored_from_s = 24}},
    {"the same, 40 ms in scatter of 12", 4000, 17000, 0.3, {.event_s = 20, .card_step_s = 40e-3, .scatter_s = 12e-3,
                                                            .scored_from_s = 24}},
};
/* clang-format on */

enum { TRIAL_COUNT = sizeof TRIALS / sizeof *TRIALS, SEEDS = 3 };

static const double BROWSER_PPM[SEEDS] = {300, -300, 20};

static void run_trial(void **state) {
    const trial *t = *state;
    scenario setup = t->setup;
    setup.network = &WIRED;
    setup.seconds = 58;
    outcome worst = {.sound_covered = 1};
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        if (setup.is_browser) setup.card_ppm = BROWSER_PPM[seed - 1];
        const outcome result = simulate(setup, seed);
        worst.wander_us = fmax(worst.wander_us, result.wander_us);
        worst.p95_us = fmax(worst.p95_us, result.p95_us);
        worst.stated_us = fmax(worst.stated_us, result.stated_us);
        worst.sound_covered = fmin(worst.sound_covered, result.sound_covered);
        worst.misleading_s = fmax(worst.misleading_s, result.misleading_s);
        worst.clicks += result.clicks + result.silences;
    }
    printf("%-38s us: wander %6.0f, p95 %6.0f; states %6.0f, true %3.0f%% of the time; misleads for %.1f s\n", t->name,
           worst.wander_us, worst.p95_us, worst.stated_us, 100 * worst.sound_covered, worst.misleading_s);
    assert_at_most(worst.wander_us, t->wander_us);
    assert_at_most(worst.stated_us, t->stated_us);
    assert_at_most(worst.p95_us, fmax(1.1 * worst.stated_us, SYNC_UNSURE_NS / 1e3));
    assert_at_most(worst.misleading_s, t->misleading_s);
    assert_int_equal(worst.clicks, 0);
}

/* A browser whose rendering is late as in a trace, and whose timestamps take 20 s to slide from 30 ms out. */
typedef struct {
    browser_clock clock;
    trace recorded;
    int64_t frame;
    double lost_s, extra_latency_s;
    bool has_recorded_stamps; /* in place of those that slide */
} browser;

enum { RATE = 48000 };

static browser *start_browser(const char *name) {
    static browser self;
    self = (browser){0};
    browser_clock_init(&self.clock, RATE);
    trace_read(&self.recorded, name, true);
    return &self;
}

/* Returns by how many milliseconds its clock is then out. */
static double play_until(browser *self, double until_s) {
    static const double LATENCY_S = 0.08;
    double rendered_s = 0;
    for (trace_line line; trace_next(&self->recorded, until_s, &line);) {
        const double now_s = self->recorded.time_s[self->recorded.next - 1];
        self->frame = (int64_t)fmax((double)self->frame, now_s * RATE);
        rendered_s = (double)self->frame / RATE + self->lost_s;
        const double stamp_late_s = self->has_recorded_stamps ? line.second_late_s : 0.03 * fmax(0, 1 - now_s / 20);
        const double heard_s = rendered_s + LATENCY_S + self->extra_latency_s + stamp_late_s;
        if (!isnan(line.second_late_s)) browser_clock_observe_stamp(&self->clock, self->frame, 1e9 * heard_s);
        browser_clock_observe(&self->clock, self->frame, 1e9 * (rendered_s + line.late_s), 1e9 * LATENCY_S);
    }
    return browser_clock_leaves_ns(&self->clock, self->frame) / 1e6 -
           1e3 * (rendered_s + LATENCY_S + self->extra_latency_s);
}

static void a_tuned_browser_keeps_the_latency_that_it_was_measured_with(void **state) {
    (void)state;
    browser *page = start_browser("chromium-pipewire");
    const double measured_ms = play_until(page, 12);
    assert_at_most(10, measured_ms);
    browser_clock_set_tuned(&page->clock, true);
    for (int second = 13; second < 32; second++) assert_at_most(fabs(play_until(page, second) - measured_ms), 0.5);
    browser_clock_set_tuned(&page->clock, false);
    assert_at_most(fabs(play_until(page, 45) - measured_ms), 0.5);
    assert_at_most(fabs(play_until(page, 55)), 0.5);
}

static void every_engine_stays_within_half_a_millisecond_of_where_it_was_measured(void **state) {
    (void)state;
    static const char *const NAMES[] = {"chromium-pipewire",  "chromium-pulseaudio", "firefox-pipewire",
                                        "firefox-pulseaudio", "webkit-pipewire",     "webkit-pulseaudio"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        browser *page = start_browser(NAMES[i]);
        page->has_recorded_stamps = true;
        play_until(page, 14);
        browser_clock_set_tuned(&page->clock, true);
        const double measured_ms = play_until(page, 15.5);
        for (int second = 17; second < 58; second++) assert_at_most(fabs(play_until(page, second) - measured_ms), 0.5);
    }
}

static void a_tuned_browser_is_back_in_tune_after_a_gap(void **state) {
    (void)state;
    browser *page = start_browser("chromium-pipewire");
    play_until(page, 22);
    browser_clock_set_tuned(&page->clock, true);
    const double measured_ms = play_until(page, 30);
    page->lost_s = 0.7;
    browser_clock_restart(&page->clock);
    for (int second = 32; second < 50; second++) assert_at_most(fabs(play_until(page, second) - measured_ms), 0.5);
}

static void a_tuned_browser_still_follows_headphones(void **state) {
    (void)state;
    browser *page = start_browser("chromium-pipewire");
    play_until(page, 12);
    browser_clock_set_tuned(&page->clock, true);
    play_until(page, 30);
    const int steps = page->clock.step_count;
    page->extra_latency_s = 0.15;
    assert_at_most(fabs(play_until(page, 34)), 1);
    assert_int_equal(page->clock.step_count, steps + 1);
}

static void a_lost_cycle_is_followed_in_under_two_seconds_and_told_of(void **state) {
    (void)state;
    browser *page = start_browser("firefox-pipewire");
    const double measured_ms = play_until(page, 20);
    browser_clock_set_tuned(&page->clock, true);
    play_until(page, 30);
    assert_at_most(browser_clock_uncertainty_ns(&page->clock), SYNC_UNSURE_NS);
    page->lost_s = 512.0 / RATE;
    assert_at_most(fabs(play_until(page, 31.7) - measured_ms), 1);
    play_until(page, 33.7);
    assert_at_most(SYNC_UNSURE_NS, browser_clock_uncertainty_ns(&page->clock));
}

int main(void) {
    struct CMUnitTest tests[TRIAL_COUNT + 5] = {
        [TRIAL_COUNT] = cmocka_unit_test(a_tuned_browser_keeps_the_latency_that_it_was_measured_with),
        cmocka_unit_test(every_engine_stays_within_half_a_millisecond_of_where_it_was_measured),
        cmocka_unit_test(a_tuned_browser_is_back_in_tune_after_a_gap),
        cmocka_unit_test(a_tuned_browser_still_follows_headphones),
        cmocka_unit_test(a_lost_cycle_is_followed_in_under_two_seconds_and_told_of),
    };
    for (int i = 0; i < TRIAL_COUNT; i++)
        tests[i] =
            (struct CMUnitTest){.name = TRIALS[i].name, .test_func = run_trial, .initial_state = (void *)&TRIALS[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
