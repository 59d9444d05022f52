/* The clock, the DAC fit and the player together, in each scenario. `test_sync SEEDS [FIRST [NAME]]` tries more. */
#include <stdio.h>

#include "tests/sim/simulator.h"
#include "tests/support/check.h"

typedef struct {
    const char *name;
    scenario setup;
    double p95_us, max_us; /* bounds for every seed */
    double first_sound_s;  /* 0 for no more than the promised 3 s */
    bool unknowable;       /* no clock could know its own error here */
} trial;

/* clang-format off */
static const trial TRIALS[] = {
    {"wired", {.network = &WIRED, .seconds = 90}, .p95_us = 8, .max_us = 12, .first_sound_s = 0.35},
    {"wifi", {.network = &WIFI, .seconds = 90}, .p95_us = 60, .max_us = 80, .first_sound_s = 0.8},
    {"crowded", {.network = &CROWDED, .seconds = 90}, .p95_us = 450, .max_us = 600},
    {"stepped pointer at 44.1 kHz", {.network = &WIRED, .seconds = 90, .rate_hz = 44100, .pointer_step = 48}, .p95_us = 25, .max_us = 30},
    {"crystals +300 and -300 ppm", {.network = &WIFI, .seconds = 90, .clock_ppm = 300, .card_ppm = -300}, .p95_us = 60, .max_us = 80},
    {"crystals -300 and +300 ppm", {.network = &WIFI, .seconds = 90, .clock_ppm = -300, .card_ppm = 300}, .p95_us = 60, .max_us = 80},
    {"timers that step by 1 ms", {.network = &WIFI, .seconds = 90, .timer_step_s = 1e-3}, .p95_us = 650, .max_us = 700},
    {"crystals that wander 3 ppm", {.network = &WIFI, .seconds = 1800, .listen_every_s = 5, .wander_ppm = 3}, .p95_us = 130, .max_us = 200, .unknowable = true},
    {"a longer route", {.network = &WIFI, .seconds = 500, .listen_every_s = 3, .event_s = 60, .extra_up_s = 5e-3, .extra_down_s = 5e-3}, .p95_us = 90, .max_us = 150},
    {"a shorter route", {.network = &WIFI, .seconds = 300, .listen_every_s = 3, .event_length_s = 60, .extra_up_s = 5e-3, .extra_down_s = 5e-3}, .p95_us = 120, .max_us = 300},
    {"a route that is no longer lopsided", {.network = &WIFI, .seconds = 200, .scored_from_s = 90, .event_length_s = 60, .extra_up_s = 2e-3}, .p95_us = 120, .max_us = 200},
    {"a download fills one direction", {.network = &WIFI, .seconds = 150, .event_s = 60, .event_length_s = 30, .extra_down_s = 0.05}, .p95_us = 80, .max_us = 120},
    {"a ten-minute outage", {.network = &WIFI, .seconds = 900, .listen_every_s = 5, .event_s = 200, .event_length_s = 600, .outage = true}, .p95_us = 250, .max_us = 300},
    {"after that outage", {.network = &WIFI, .seconds = 900, .scored_from_s = 830, .listen_every_s = 5, .event_s = 200, .event_length_s = 600, .outage = true}, .p95_us = 90, .max_us = 120},
    {"suspend and resume", {.network = &WIFI, .seconds = 200, .scored_from_s = 161.5, .event_s = 40, .event_length_s = 120, .suspend = true}, .p95_us = 120, .max_us = 250},
    {"the wall clock steps an hour", {.network = &WIRED, .seconds = 60, .event_s = 30, .wall_step_s = -3600}, .p95_us = 8, .max_us = 12},
    {"the wall clock steps 0.1 ms", {.network = &WIRED, .seconds = 60, .event_s = 30, .wall_step_s = 1e-4}, .p95_us = 8, .max_us = 12},
    {"the server reboots", {.network = &WIFI, .seconds = 200, .event_s = 100, .event_length_s = 60, .outage = true, .server_restart = true}, .p95_us = 250, .max_us = 400},
    {"counters past 2^32", {.network = &WIRED, .seconds = 60, .uptime_s = 4294967296.0 / 48000 - 30}, .p95_us = 8, .max_us = 12},
    {"a year of uptime", {.network = &WIRED, .seconds = 60, .uptime_s = 365 * 86400}, .p95_us = 8, .max_us = 12},
    {"24 hours at 44.1 kHz", {.network = &WIFI, .seconds = 86400, .listen_every_s = 120, .rate_hz = 44100}, .p95_us = 40, .max_us = 120},
};
/* clang-format on */

enum { TRIAL_COUNT = sizeof TRIALS / sizeof *TRIALS };

static unsigned first_seed = 1, seed_count = 3;

static void check_seed(const trial *t, unsigned seed, const outcome *result) {
    if (result->p95_us <= t->p95_us && result->max_us <= t->max_us && !result->clicks && !result->silences &&
        result->first_sound_s <= (t->first_sound_s > 0 ? t->first_sound_s : 3))
        return;
    fail_msg("seed %u: p95 %.1f us, max %.1f us, first sound %.2f s, %d clicks, %d silences", seed, result->p95_us,
             result->max_us, result->first_sound_s, result->clicks, result->silences);
}

static void run_trial(void **state) {
    const trial *t = *state;
    const unsigned count = t->setup.seconds > 3600 ? 1 : seed_count;
    outcome mean = {0};
    for (unsigned seed = first_seed; seed < first_seed + count; seed++) {
        const outcome result = simulate(t->setup, seed);
        if (!getenv("NOCHECK")) check_seed(t, seed, &result);
        mean.max_us = fmax(mean.max_us, result.max_us);
        mean.clicks += result.clicks + result.silences;
        mean.joining_max_us += result.joining_max_us / count;
        mean.first_sound_s += result.first_sound_s / count;
        mean.p95_us += result.p95_us / count;
        mean.plain_p95_us += result.plain_p95_us / count;
        mean.median_uncertainty_us += result.median_uncertainty_us / count;
        mean.covered += result.covered / count;
    }
    printf("%-36s error p95 %6.1f us, plain method %8.1f us; claims %6.1f us, true %3.0f%% of the time", t->name,
           mean.p95_us, mean.plain_p95_us, mean.median_uncertainty_us, 100 * mean.covered);
    printf(" max %.0f clicks %d join %.0f first %.2f\n", mean.max_us, mean.clicks, mean.joining_max_us,
           mean.first_sound_s);
    if (getenv("NOCHECK")) return;
    assert_at_most(mean.p95_us, mean.plain_p95_us);
    if (!t->unknowable) assert_at_most(0.8, mean.covered);
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = (unsigned)strtoul(argv[1], NULL, 10);
    if (argc > 2) first_seed = (unsigned)strtoul(argv[2], NULL, 10);
    if (argc > 3) cmocka_set_test_filter(argv[3]);
    struct CMUnitTest tests[TRIAL_COUNT];
    for (int i = 0; i < TRIAL_COUNT; i++)
        tests[i] =
            (struct CMUnitTest){.name = TRIALS[i].name, .test_func = run_trial, .initial_state = (void *)&TRIALS[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
