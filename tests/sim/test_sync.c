/* The clock, the DAC fit and the player together, in each scenario. `test_sync SEEDS [FIRST [NAME]]` tries more. */
#include <stdio.h>

#include "tests/sim/simulator.h"
#include "tests/support/check.h"

typedef struct {
    const char *name;
    double p95_us, max_us; /* bounds for every seed */
    scenario setup;
} trial;

/* clang-format off */
static const trial TRIALS[] = {
    {"wired", 10, 15, {.network = &WIRED, .seconds = 90}},
    {"wifi", 70, 90, {.network = &WIFI, .seconds = 90}},
    {"crowded", 550, 700, {.network = &CROWDED, .seconds = 90}},
    {"a long path over the internet", 90, 120, {.network = &FAR_INTERNET, .seconds = 90}},
    {"a stepped pointer at 44.1 kHz", 25, 35, {.network = &WIRED, .seconds = 90, .rate_hz = 44100, .pointer_step = 48}},
    {"crystals +300 and -300 ppm", 70, 90, {.network = &WIFI, .seconds = 90, .clock_ppm = 300, .card_ppm = -300}},
    {"crystals -300 and +300 ppm", 70, 90, {.network = &WIFI, .seconds = 90, .clock_ppm = -300, .card_ppm = 300}},
    {"timers that step by 1 ms", 350, 500, {.network = &WIFI, .seconds = 90, .timer_step_s = 1e-3}},
    {"crystals that wander 3 ppm", 100, 180, {.network = &WIFI, .seconds = 1800, .listen_every_s = 5, .wander_ppm = 3}},
    {"a longer route", 80, 250, {.network = &WIFI, .seconds = 500, .listen_every_s = 3, .event_s = 60,
                                 .extra_up_s = 5e-3, .extra_down_s = 5e-3}},
    {"a shorter route", 80, 250, {.network = &WIFI, .seconds = 300, .listen_every_s = 3, .event_length_s = 60,
                                  .extra_up_s = 5e-3, .extra_down_s = 5e-3}},
    {"a route that stops being lopsided", 160, 250, {.network = &WIFI, .seconds = 200, .scored_from_s = 90,
                                                     .event_length_s = 60, .extra_up_s = 2e-3}},
    {"a download fills one direction", 70, 120, {.network = &WIFI, .seconds = 150, .event_s = 60, .event_length_s = 30,
                                                 .extra_down_s = 0.05}},
    {"a ten-minute outage", 300, 400, {.network = &WIFI, .seconds = 900, .listen_every_s = 5, .event_s = 200,
                                       .event_length_s = 600, .outage = true}},
    {"30 s after that outage", 80, 120, {.network = &WIFI, .seconds = 900, .scored_from_s = 830, .listen_every_s = 5,
                                         .event_s = 200, .event_length_s = 600, .outage = true}},
    {"1.5 s after suspend and resume", 120, 250, {.network = &WIFI, .seconds = 200, .scored_from_s = 161.5,
                                                  .event_s = 40, .event_length_s = 120, .suspend = true}},
    {"the wall clock steps an hour", 10, 15, {.network = &WIRED, .seconds = 60, .event_s = 30, .wall_step_s = -3600}},
    {"the wall clock steps 0.1 ms", 10, 15, {.network = &WIRED, .seconds = 60, .event_s = 30, .wall_step_s = 1e-4}},
    {"the server reboots", 350, 500, {.network = &WIFI, .seconds = 200, .event_s = 100, .event_length_s = 60,
                                      .outage = true, .server_restart = true}},
    {"counters pass 2^32", 10, 15, {.network = &WIRED, .seconds = 60, .uptime_s = 4294967296.0 / 48000 - 30}},
    {"a year of uptime", 10, 15, {.network = &WIRED, .seconds = 60, .uptime_s = 365 * 86400}},
    {"24 hours at 44.1 kHz", 40, 120, {.network = &WIFI, .seconds = 86400, .listen_every_s = 120, .rate_hz = 44100}},
};
/* clang-format on */

enum { TRIAL_COUNT = sizeof TRIALS / sizeof *TRIALS };

static const double FIRST_SOUND_S = 3, LONG_RUN_S = 3600;
static const double HOURS_DIFFER = 1.3; /* room for chance, as each is scored from 120 moments */

static unsigned first_seed = 1, seed_count = 3;

static void run_trial(void **state) {
    const trial *t = *state;
    const unsigned count = t->setup.seconds > LONG_RUN_S ? 1 : seed_count;
    outcome mean = {0};
    for (unsigned seed = first_seed; seed < first_seed + count; seed++) {
        const outcome result = simulate(t->setup, seed);
        if (!(result.p95_us <= t->p95_us && result.max_us <= t->max_us) || result.clicks || result.silences ||
            result.first_sound_s > FIRST_SOUND_S)
            fail_msg("seed %u: p95 %.1f us, max %.1f us, first sound %.2f s, %d clicks, %d silences", seed,
                     result.p95_us, result.max_us, result.first_sound_s, result.clicks, result.silences);
        mean.p95_us += result.p95_us / count;
        mean.clock_p95_us += result.clock_p95_us / count;
        mean.plain_p95_us += result.plain_p95_us / count;
        mean.median_uncertainty_us += result.median_uncertainty_us / count;
        mean.covered += result.covered / count;
    }
    printf("%-34s p95 us: sound %5.1f, clock %5.1f, plain method %7.1f; claims %5.1f, true %3.0f%% of the time\n",
           t->name, mean.p95_us, mean.clock_p95_us, mean.plain_p95_us, mean.median_uncertainty_us, 100 * mean.covered);
    assert_at_most(mean.clock_p95_us, mean.plain_p95_us);
    assert_at_most(0.8, mean.covered);
}

static void first_sound_waits_for_a_queue_but_not_for_a_long_path(void **state) {
    (void)state;
    static const struct {
        double first_sound_s, joining_us; /* bounds for every seed */
        scenario setup;
    } STARTS[] = {
        {0.2, 50, {.network = &WIRED}},
        {0.35, 250, {.network = &WIFI}},
        {1, 3100, {.network = &CROWDED}},
        {0.7, 350, {.network = &NEAR_INTERNET}},
        {1, 350, {.network = &FAR_INTERNET}},
        /* To play by the probes that waited in these queues would be 25 ms out. */
        {0.8, 300, {.network = &WIFI, .event_length_s = 0.3, .extra_down_s = 0.05}},
        {2.2, 11000, {.network = &CROWDED, .event_length_s = 1, .extra_down_s = 0.05}},
    };
    for (size_t i = 0; i < sizeof STARTS / sizeof *STARTS; i++) {
        scenario setup = STARTS[i].setup;
        setup.seconds = 4;
        setup.scored_from_s = 3.5;
        for (unsigned seed = first_seed; seed < first_seed + seed_count; seed++) {
            const outcome result = simulate(setup, seed);
            if (result.first_sound_s > STARTS[i].first_sound_s || result.joining_max_us > STARTS[i].joining_us)
                fail_msg("start %zu, seed %u: first sound %.2f s, then up to %.0f us out", i + 1, seed,
                         result.first_sound_s, result.joining_max_us);
        }
    }
}

/* Two runs of one seed have the same first hour. */
static void thirty_days_end_as_accurate_as_the_first_hour(void **state) {
    (void)state;
    if (!getenv("TUTTI_LONG")) skip();
    scenario setup = {.network = &WIFI, .seconds = 3600, .listen_every_s = 30, .rate_hz = 44100, .wander_ppm = 1};
    const outcome first = simulate(setup, first_seed);
    setup.seconds = 30 * 86400;
    setup.scored_from_s = setup.seconds - 3600;
    const outcome last = simulate(setup, first_seed);
    printf("first hour: p95 %.1f us, max %.1f us; last hour: p95 %.1f us, max %.1f us\n", first.p95_us, first.max_us,
           last.p95_us, last.max_us);
    assert_at_most(first.p95_us, 100);
    assert_at_most(last.p95_us, HOURS_DIFFER * first.p95_us);
    assert_int_equal(last.clicks + last.silences, 0);
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = (unsigned)strtoul(argv[1], NULL, 10);
    if (argc > 2) first_seed = (unsigned)strtoul(argv[2], NULL, 10);
    if (argc > 3) cmocka_set_test_filter(argv[3]);
    struct CMUnitTest tests[TRIAL_COUNT + 2] = {
        [TRIAL_COUNT] = cmocka_unit_test(first_sound_waits_for_a_queue_but_not_for_a_long_path),
        cmocka_unit_test(thirty_days_end_as_accurate_as_the_first_hour)};
    for (int i = 0; i < TRIAL_COUNT; i++)
        tests[i] =
            (struct CMUnitTest){.name = TRIALS[i].name, .test_func = run_trial, .initial_state = (void *)&TRIALS[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
