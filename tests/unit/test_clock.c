/* What the simulator's honest server and sound card never do. */
#include "core/clock/arrival.h"
#include "core/clock/clock_sync.h"
#include "core/clock/dac_fit.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum { EPOCH = 77 };

static clock_sync sync;

static void start(void) {
    clock_sync_init(&sync);
    clock_sync_follow(&sync, EPOCH, PROBE_RATE_FULL, 0);
}

static void only_our_own_probes_count_and_only_once(void **state) {
    (void)state;
    uint8_t message[PROBE_BYTES], stranger[PROBE_BYTES];
    start();
    clock_sync_probe(&sync, 1000, message);
    assert_false(clock_sync_answer(&sync, message, PROBE_BYTES, 2000));
    assert_false(probe_answer(message, EPOCH + 1, 5000, 5100));
    assert_true(probe_answer(message, EPOCH, 5000, 5100));
    assert_false(probe_is_request(message, PROBE_BYTES));
    probe_write_request(stranger, EPOCH, CLOCK_SYNC_IN_FLIGHT);
    probe_answer(stranger, EPOCH, 5000, 5100);
    assert_false(clock_sync_answer(&sync, stranger, PROBE_BYTES, 2000));
    assert_false(clock_sync_answer(&sync, message, PROBE_BYTES - 1, 2000));
    assert_true(clock_sync_answer(&sync, message, PROBE_BYTES, 2000));
    assert_false(clock_sync_answer(&sync, message, PROBE_BYTES, 2000));
}

/* Returns the time at which the last answer came. */
static double exchange_probes(random_source *random, double now_ns, double until_ns, double jitter_ns, double lie_ns) {
    while (now_ns < until_ns) {
        uint8_t message[PROBE_BYTES];
        const double wait_ns = clock_sync_probe(&sync, now_ns, message),
                     up_ns = random_log_normal(random, jitter_ns, 1);
        const int64_t stamp = (int64_t)(now_ns + up_ns + lie_ns * random_share(random));
        probe_answer(message, EPOCH, stamp, stamp);
        clock_sync_answer(&sync, message, PROBE_BYTES, now_ns + up_ns + random_log_normal(random, jitter_ns, 1));
        now_ns += wait_ns;
    }
    return now_ns;
}

static void a_hopeless_network_gives_sound_within_three_seconds_flagged_unsure(void **state) {
    (void)state;
    random_source random = random_from_seed(1);
    start();
    const double now_ns = exchange_probes(&random, 0, 1e9, 150e6, 0);
    assert_int_equal(sync.map_epoch, 0);
    exchange_probes(&random, now_ns, 3e9, 150e6, 0);
    assert_int_equal(sync.map_epoch, EPOCH);
    assert_true(clock_sync_is_unsure(&sync, 3e9));
}

static void nonsense_from_the_server_leaves_a_usable_clock(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 19; seed++) {
        random_source random = random_from_seed(seed);
        start();
        const double now_ns = exchange_probes(&random, 0, 10e9, 1e6, pow(10, seed));
        assert_true(isfinite(sync.map.offset_ns) && fabs(sync.map.drift) <= 1e-3);
        exchange_probes(&random, now_ns, 160e9, 1e6, 0);
        assert_at_most(fabs(clock_map_offset_ns(&sync.map, 160e9)), 100e3);
    }
}

static void a_stamp_is_aged_through_a_slewed_wall_clock_but_not_a_stepped_one(void **state) {
    (void)state;
    const clock_reading before = {1000000000, 0};
    assert_int_equal(arrival_local_ns(before, (clock_reading){1100040000, 100000000}, 1050020000), 50000000);
    assert_int_equal(arrival_local_ns(before, (clock_reading){1101000000, 100000000}, 1050000000), 100000000);
}

static void the_dac_fit_ignores_hold_ups_and_follows_a_step(void **state) {
    (void)state;
    random_source random = random_from_seed(1);
    const double frame_ns = 1e9 / 48000 / 1.002; /* as on cards that derive their rate from the wrong crystal */
    dac_fit fit;
    dac_fit_init(&fit, 48000);
    for (int64_t frame = 0; frame < 60 * 48000; frame += 1024) {
        const double true_ns = (double)frame * frame_ns + (frame > 30 * 48000 ? 3e6 : 0);
        dac_fit_observe(&fit, frame, true_ns + (random_share(&random) < 0.2 ? 30e6 : 20e3) * random_share(&random));
        if (frame % (30 * 48000) > 15 * 48000) assert_at_most(fabs(dac_fit_leaves_ns(&fit, frame) - true_ns), 10e3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_our_own_probes_count_and_only_once),
        cmocka_unit_test(a_hopeless_network_gives_sound_within_three_seconds_flagged_unsure),
        cmocka_unit_test(nonsense_from_the_server_leaves_a_usable_clock),
        cmocka_unit_test(a_stamp_is_aged_through_a_slewed_wall_clock_but_not_a_stepped_one),
        cmocka_unit_test(the_dac_fit_ignores_hold_ups_and_follows_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
