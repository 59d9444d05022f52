#include "core/race/computer.h"
#include "tests/race/tables.h"
#include "tests/support/check.h"

enum { SEEDS = 39, ALL = 0xff };

static track road;

static race_rules lay(uint32_t seed, int cars) {
    heat_setup setup = seeded_heat(seed);
    lay_track(&road, &setup);
    setup.rules.cars = cars;
    return setup.rules;
}

static race_state race_with(const race_rules *rules, race_input input) {
    race_state state = race_on_grid();
    while (state.step < state.end_step) race_step(&state, rules, &road, input);
    return state;
}

/* Thumb n drives in lane n + shift. */
static race_state race_thumbs(const race_rules *rules, int shift) {
    race_state state = race_on_grid();
    while (state.step < state.end_step) {
        race_input input = {0};
        for (int thumb = 0; thumb < rules->cars; thumb++)
            input.throttles |= (unsigned)restless_thumb(rules->seed, thumb, state.step)
                               << (thumb + shift) % rules->cars;
        race_step(&state, rules, &road, input);
    }
    return state;
}

static void the_same_thumb_does_exactly_as_well_in_every_lane(void **unused) {
    (void)unused;
    for (uint32_t seed = 0; seed < 6; seed++) {
        const race_rules rules = lay(seed, RACE_MAX_CARS);
        const race_state first = race_thumbs(&rules, 0);
        assert_int_not_equal(first.cars[0].distance, first.cars[1].distance);
        for (int shift = 1; shift < RACE_MAX_CARS; shift++) {
            const race_state shifted = race_thumbs(&rules, shift);
            for (int thumb = 0; thumb < RACE_MAX_CARS; thumb++)
                assert_memory_equal(&first.cars[thumb], &shifted.cars[(thumb + shift) % RACE_MAX_CARS],
                                    sizeof(race_car));
        }
    }
}

static void flat_out_crashes_and_loses_to_care(void **unused) {
    (void)unused;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const race_rules rules = lay(seed, 1);
        const race_car reckless = race_with(&rules, (race_input){.throttles = 1}).cars[0];
        assert_true(reckless.crashes > 0);
        assert_true(reckless.last_lap_ms > computer_par_ms(&rules, &road) * 11 / 10);
    }
}

static void a_crash_holds_the_car_for_the_penalty_and_puts_it_back_at_rest(void **unused) {
    (void)unused;
    const race_rules rules = lay(1, 1);
    race_state state = race_on_grid();
    while (!state.cars[0].crashes) race_step(&state, &rules, &road, (race_input){.throttles = 1});
    const int32_t left_at = state.cars[0].distance;
    assert_int_not_equal(road.pieces[track_piece_at(&road, left_at)].radius, 0);
    for (int i = 0; i < RACE_PENALTY_STEPS; i++) race_step(&state, &rules, &road, (race_input){.throttles = 1});
    assert_int_equal(state.cars[0].distance, left_at);
    assert_int_equal(state.cars[0].speed, 0);
    race_step(&state, &rules, &road, (race_input){.throttles = 1});
    assert_true(state.cars[0].distance > left_at);
}

static void computers_finish_and_are_quicker_the_harder_it_is(void **unused) {
    (void)unused;
    int64_t total_ms[RACE_DIFFICULTIES] = {0};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        race_rules rules = lay(seed, 3);
        for (rules.difficulty = 0; rules.difficulty < RACE_DIFFICULTIES; rules.difficulty++) {
            const race_state state = race_with(&rules, (race_input){.computers = ALL});
            int winner = 0;
            while (race_position(&state, &rules, winner) != 1) winner++;
            const race_car *car = &state.cars[winner];
            assert_int_equal(car->laps, rules.laps);
            assert_in_range(car->best_lap_ms, 1, car->finish_ms / rules.laps);
            assert_int_equal(car->own_best_ms, 0);
            assert_int_equal(car->speed, 0);
            total_ms[rules.difficulty] += car->finish_ms;
        }
    }
    assert_true(total_ms[RACE_EASY] > total_ms[RACE_NORMAL] * 21 / 20);
    assert_true(total_ms[RACE_NORMAL] > total_ms[RACE_HARD] * 21 / 20);
}

static void a_touch_on_the_beat_beats_one_before_or_after(void **unused) {
    (void)unused;
    const race_rules rules = lay(3, 3);
    race_state state = race_on_grid();
    while (state.step < RACE_STEP_HZ / 2)
        race_step(&state, &rules, &road,
                  (race_input){.throttles = 1 | (state.step >= 3) << 1 | (state.step >= 20) << 2});
    assert_int_equal(race_position(&state, &rules, 1), 1);
    assert_int_equal(race_position(&state, &rules, 0), 2);
}

static void cars_in_a_dead_heat_share_a_position(void **unused) {
    (void)unused;
    const race_rules rules = lay(3, 3);
    const race_state state = race_with(&rules, (race_input){.throttles = 3});
    assert_true(state.cars[0].finish_ms > 0);
    assert_int_equal(race_position(&state, &rules, 0), 1);
    assert_int_equal(race_position(&state, &rules, 1), 1);
    assert_int_equal(race_position(&state, &rules, 2), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_thumb_does_exactly_as_well_in_every_lane),
        cmocka_unit_test(flat_out_crashes_and_loses_to_care),
        cmocka_unit_test(a_crash_holds_the_car_for_the_penalty_and_puts_it_back_at_rest),
        cmocka_unit_test(computers_finish_and_are_quicker_the_harder_it_is),
        cmocka_unit_test(a_touch_on_the_beat_beats_one_before_or_after),
        cmocka_unit_test(cars_in_a_dead_heat_share_a_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
