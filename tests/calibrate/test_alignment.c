/* The settings that `tutti calibrate` gives with a tuning. */
#include "tests/support/check.h"
#include "tools/cli/calibrate/alignment.h"

#define COUNT(items) ((int)(sizeof(items) / sizeof *(items)))

static void solve(aligned_output *outputs, int count) {
    aligned_output *each[8];
    for (int i = 0; i < count; i++) each[i] = &outputs[i];
    alignment_solve(each, count);
}

static void a_trim_that_is_kept_is_allowed_for(void **state) {
    (void)state;
    aligned_output outputs[] = {{.fixed_ms = -10}, {.fixed_ms = 0}, {.fixed_ms = 30}};
    solve(outputs, COUNT(outputs));
    for (int i = 0; i < COUNT(outputs); i++) assert_float_equal(outputs[i].new_ms, ((double[]){40, 30, 0})[i], 1e-4);
}

static void levels_come_down_to_the_quietest_within_reason(void **state) {
    (void)state;
    aligned_output outputs[] = {{.level_db = -20}, {.level_db = -23}, {.level_db = -60}};
    solve(outputs, 2);
    assert_float_equal(outputs[0].new_db, -3, 1e-4);
    solve(outputs, 3);
    for (int i = 0; i < COUNT(outputs); i++) assert_float_equal(outputs[i].new_db, ((double[]){-15, -12, 0})[i], 1e-4);
}

static void polarity_is_judged_against_the_majority_of_like_speakers(void **state) {
    (void)state;
    aligned_output inverted[] = {{.phase = 3}, {.phase = -3}, {.phase = 2.9}, {.phase = 3.1},
                                 {.phase = 3}, {.phase = 3},  {.phase = 0},   {.phase = 1.5}};
    solve(inverted, COUNT(inverted));
    assert_int_equal(inverted[1].polarity, POLARITY_NORMAL);
    assert_int_equal(inverted[6].polarity, POLARITY_REVERSED);
    assert_int_equal(inverted[7].polarity, POLARITY_UNKNOWN);
    aligned_output unlike[] = {{.phase = 0}, {.phase = 1}, {.phase = 2}, {.phase = 3}};
    solve(unlike, COUNT(unlike));
    for (int i = 0; i < COUNT(unlike); i++) assert_int_equal(unlike[i].polarity, POLARITY_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trim_that_is_kept_is_allowed_for),
        cmocka_unit_test(levels_come_down_to_the_quietest_within_reason),
        cmocka_unit_test(polarity_is_judged_against_the_majority_of_like_speakers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
