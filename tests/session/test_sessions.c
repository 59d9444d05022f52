/* Whole sessions in simulated time: random commands, joins, losses, outages, sleeps, late libraries, config edits,
 * races and restarts, checked against what the host was told. TUTTI_SEED=N runs one seed and prints what happens. */
#include <stdio.h>

#include "server/exhibit/wall_time.h"
#include "tests/session/events.h"
#include "tests/session/model.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum { SEEDS = 30, DAYS_EACH = 5 };

static int remove_machine(void **unused) {
    (void)unused;
    machine_remove();
    return 0;
}

static void random_days_lose_nothing(void **unused) {
    const char *chosen = getenv("TUTTI_SEED");
    const unsigned only = chosen ? (unsigned)strtoul(chosen, NULL, 10) : 0;
    const unsigned last = only ? only : getenv("TUTTI_LONG") ? 10 * SEEDS : SEEDS;
    int events = 0, restarts = 0, outages = 0, unbroken = 0, whole = 0;
    double days = 0;
    for (unsigned seed = only ? only : 1; seed <= last; seed++) {
        events_begin(seed, seed % 3 ? DEFAULT_SESSION : "garden");
        for (; machine.true_time < SECONDS(DAYS_EACH * DAY_S); events++) {
            events_play_one();
            model_check();
            if (machine.true_time > run.left_at + SECONDS(400) && model_has_carrier(true)) run.left_at = 0;
        }
        days += (double)machine.true_time / SECONDS(DAY_S);
        restarts += run.restarts, outages += run.outages, unbroken += run.unbroken, whole += run.whole;
        remove_machine(unused);
    }
    printf("%.0f days, %d events, %d restarts, %d outages, %d returns checked for a jump, %d silences for a hole\n",
           days, events, restarts, outages, unbroken, whole);
    assert_true(only || (days >= 100 && unbroken > 500 && whole > 100));
}

static void a_playing_exhibit_writes_little_however_short_its_items(void **unused) {
    (void)unused;
    random_source dice = random_from_seed(1);
    events_begin(1, DEFAULT_SESSION);
    run.music_asked = run.seats_asked = SECONDS(DAY_S);
    machine_write_config("{\"sessions\": [{\"attract\": true, \"playlist\": [{\"song\": \"Suite\", \"arrangement\": "
                         "\"a\"}, {\"pause_s\": 1}, {\"song\": \"Loop\"}]}]}");
    while (machine.true_time < SECONDS(DAY_S) / 4) {
        if (random_below(&dice, 12) == 0)
            device_switch(&devices[DEVICE_COUNT - 1], random_below(&dice, 2)); /* a visitor a minute or two */
        model_step(SECONDS(3.9));
    }
    assert_at_most((double)machine.bytes_written * 4, 5e6);
}

int main(void) {
    wall_time_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(random_days_lose_nothing, remove_machine),
        cmocka_unit_test_teardown(a_playing_exhibit_writes_little_however_short_its_items, remove_machine),
    };
    if (getenv("TUTTI_SEED")) cmocka_set_test_filter("random_*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
