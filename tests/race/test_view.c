/* A driver's phone and another, with a server between them, on links that delay every message. */
#include <math.h>
#include <string.h>

#include "core/race/view.h"
#include "tests/race/tables.h"
#include "tests/support/check.h"

enum { STEPS = 20 * RACE_STEP_HZ, TRAFFIC_STEPS = 4 };
static const double FRAME_OF_TRAVEL = (double)RACE_TOP_SPEED * RACE_STEP_HZ / TRACK_TICKS / 60;

typedef struct {
    size_t size;
    uint8_t bytes[RACE_MAX_MESSAGE_BYTES];
} letter;

typedef struct {
    double driver_error, screens_apart, longest_move; /* the worst, in units; the second only outside crashes */
    int crashes;
} outcome;

static race_view driver, other;

static void tell_setup(race_view *view, const heat_setup *setup, int cars) {
    letter told;
    *view = (race_view){0};
    told.size = race_write_setup(told.bytes, *setup, (heat_role){0, -1, cars});
    assert_true(race_view_take(view, told.bytes, told.size, 0));
}

static double apart(car_view a, car_view b) { return hypotf(a.x - b.x, a.y - b.y); }

static outcome race_over_links(uint32_t seed, int delay_steps) {
    static letter ups[STEPS], downs[STEPS];
    static race_view truth;
    heat_setup setup = seeded_heat(seed);
    setup.rules = (race_rules){(int32_t)seed, 3, RACE_MAX_LAPS, RACE_NORMAL};
    tell_setup(&driver, &setup, 1);
    tell_setup(&other, &setup, 0);
    tell_setup(&truth, &setup, 0);
    heat_snapshot server = {.number = 1, .settled = race_on_grid()};
    server.controls[1].computer = server.controls[2].computer = UINT64_MAX;
    memcpy(truth.latest.controls, server.controls, sizeof server.controls);
    driver.latest = other.latest = truth.latest;
    outcome worst = {0};
    car_view shown[3][RACE_MAX_CARS], before = {0};
    for (int step = 0; step < STEPS; step++) {
        const double frame = (double)setup.start_frame + (step + 0.5) * RACE_STEP_FRAMES;
        const bool held = restless_thumb(seed, 0, step) || step % 600 < 200;
        ups[step].size = race_view_drive(&driver, 0, held, frame, ups[step].bytes);
        heat_set_from(&truth.latest.controls[0].throttle, truth.latest.settled.step, step + 1, held);
        heat_settle(&truth.latest, &setup.rules, &truth.road, step);

        heat_throttle throttle;
        const uint64_t known = server.controls[0].throttle;
        const int sent = step - delay_steps;
        if (sent >= 0 && race_read_throttle(ups[sent].bytes, ups[sent].size, &throttle))
            heat_set_from(&server.controls[0].throttle, server.settled.step, throttle.step, throttle.held);
        const bool is_due = step % TRAFFIC_STEPS == 0 || known != server.controls[0].throttle;
        heat_settle(&server, &setup.rules, &truth.road, step - HEAT_SETTLING_STEPS);
        downs[step].size = is_due ? race_write_snapshot(downs[step].bytes, server, setup.rules.cars) : 0;
        if (sent >= 0 && downs[sent].size) {
            assert_true(race_view_take(&driver, downs[sent].bytes, downs[sent].size, frame));
            assert_true(race_view_take(&other, downs[sent].bytes, downs[sent].size, frame));
        }

        race_view_cars(&truth, frame, shown[0]);
        race_view_cars(&driver, frame, shown[1]);
        race_view_cars(&other, frame, shown[2]);
        worst.driver_error = fmax(worst.driver_error, apart(shown[0][0], shown[1][0]));
        if (!shown[1][0].off && !shown[2][0].off)
            worst.screens_apart = fmax(worst.screens_apart, apart(shown[1][0], shown[2][0]));
        if (step) worst.longest_move = fmax(worst.longest_move, apart(before, shown[2][0]));
        before = shown[2][0];
    }
    worst.crashes = server.settled.cars[0].crashes;
    return worst;
}

static void a_driver_sees_its_own_car_exactly_however_slow_the_link(void **unused) {
    (void)unused;
    for (uint32_t seed = 1; seed < 5; seed++) {
        const outcome result = race_over_links(seed, HEAT_SETTLING_STEPS - 2);
        assert_at_most(result.driver_error, 0.01);
        assert_true(result.crashes > 0);
    }
}

static void another_screen_is_within_a_frame_and_never_jumps(void **unused) {
    (void)unused;
    for (uint32_t seed = 1; seed < 9; seed++) {
        const outcome result = race_over_links(seed, 2);
        assert_true(result.screens_apart > 0);
        assert_at_most(result.screens_apart, FRAME_OF_TRAVEL);
        assert_at_most(result.longest_move, 1.2 * FRAME_OF_TRAVEL);
    }
}

static void through_a_stall_the_other_screen_glides(void **unused) {
    (void)unused;
    for (uint32_t seed = 1; seed < 5; seed++)
        assert_at_most(race_over_links(seed, 10).longest_move, 2 * FRAME_OF_TRAVEL);
}

static void damaged_messages_are_refused_or_harmless(void **unused) {
    (void)unused;
    const heat_setup setup = seeded_heat(7);
    race_over_links(7, 1);
    letter good[2];
    good[0].size = race_write_setup(good[0].bytes, setup, (heat_role){0, -1, 1});
    good[1].size = race_write_snapshot(good[1].bytes, other.latest, 3);
    dice luck = {.seed = 1};
    int taken = 0;
    for (int i = 0; i < 1500; i++) {
        letter bad = good[i % 10 > 0];
        assert_false(race_view_take(&other, bad.bytes, dice_below(&luck, (int)bad.size), 0));
        const int at = dice_below(&luck, (int)bad.size);
        bad.bytes[at] = (uint8_t)dice_below(&luck, 256);
        taken += race_view_take(&other, bad.bytes, bad.size, 2e6);
        car_view cars[RACE_MAX_CARS];
        race_view_cars(&other, 2e6, cars);
        assert_true(isfinite(cars[0].x + cars[0].y + cars[0].heading));
    }
    assert_in_range(taken, 100, 1400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_driver_sees_its_own_car_exactly_however_slow_the_link),
        cmocka_unit_test(another_screen_is_within_a_frame_and_never_jumps),
        cmocka_unit_test(through_a_stall_the_other_screen_glides),
        cmocka_unit_test(damaged_messages_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
