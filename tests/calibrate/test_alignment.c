/* Which sweeps are believed, and the settings that follow from them. */
#include <math.h>
#include <string.h>

#include "tests/support/check.h"
#include "tools/cli/calibrate/alignment.h"
#include "tools/cli/calibrate/takes.h"

#define COUNT(items) ((int)(sizeof(items) / sizeof *(items)))

/* Offers the delays until there is a verdict, which must come with the last. NAN is a lost recording. */
static takes_verdict offer(takes *so_far, const double *delays_ms, int count, double clocks_ms, direct_sound *mean) {
    takes_verdict verdict = TAKES_AGAIN;
    for (int i = 0; i < count; i++) {
        assert_int_equal(verdict, TAKES_AGAIN);
        if (isnan(delays_ms[i]))
            so_far->lost_count++;
        else
            so_far->found[so_far->found_count++].delay_ms = delays_ms[i];
        verdict = takes_judge(so_far, clocks_ms, mean);
    }
    return verdict;
}

static void takes_must_agree(void **state) {
    (void)state;
    direct_sound mean;
    assert_int_equal(offer(&(takes){0}, (double[]){10, NAN, 10.02}, 3, 0, &mean), TAKES_AGREED);
    assert_float_equal(mean.delay_ms, 10.01, 1e-4);
    assert_int_equal(offer(&(takes){0}, (double[]){17, 10, 10, 10}, 4, 0, &mean), TAKES_AGREED);
    assert_float_equal(mean.delay_ms, 10, 1e-4);
    assert_int_equal(offer(&(takes){0}, (double[]){10, 10.4}, 2, 0.5, &mean), TAKES_AGREED);
    assert_int_equal(offer(&(takes){0}, (double[]){10, 15, 20}, 3, 100, &mean), TAKES_REFUSED);
    assert_int_equal(offer(&(takes){0}, (double[]){NAN, NAN, 10, NAN, NAN, NAN}, 6, 0, &mean), TAKES_REFUSED);

    takes jumping = {0}, pumping = {.found = {{10, -20, 0}, {10, -24, 0}, {10, -28, 0}}, .found_count = 3};
    assert_int_equal(offer(&jumping, (double[]){10, 10.4, 10, 10.4}, 4, 0, &mean), TAKES_REFUSED);
    assert_non_null(strstr(jumping.why.text, "disagree, by 0.40 ms"));
    assert_int_equal(takes_judge(&pumping, 0, &mean), TAKES_REFUSED);
    assert_non_null(strstr(pumping.why.text, "8.0 dB"));
}

static void solve(aligned_output *outputs, int count, bool others_stay) {
    aligned_output *each[8];
    for (int i = 0; i < count; i++) each[i] = &outputs[i];
    alignment_solve(each, count, others_stay);
}

static void all_wait_for_the_slowest_whatever_they_were_given(void **state) {
    (void)state;
    aligned_output outputs[] = {{.delay_ms = 5, .added_ms = 400},
                                {.delay_ms = 120, .added_ms = 300},
                                {.delay_ms = 20, .added_ms = 30, .fixed_ms = 30}};
    solve(outputs, COUNT(outputs), false);
    for (int i = 0; i < COUNT(outputs); i++) assert_float_equal(outputs[i].new_ms, ((double[]){115, 0, 70})[i], 1e-4);
}

static void a_run_that_misses_the_slowest_stays_in_step_with_it(void **state) {
    (void)state;
    aligned_output outputs[] = {
        {.delay_ms = 5, .added_ms = 115}, {.delay_ms = 20, .added_ms = 100}, {.delay_ms = 9, .added_ms = 0}};
    solve(outputs, COUNT(outputs), true);
    for (int i = 0; i < COUNT(outputs); i++) assert_float_equal((outputs[i].delay_ms + outputs[i].new_ms), 120, 1e-4);
}

static void levels_come_down_to_the_quietest_within_reason(void **state) {
    (void)state;
    aligned_output outputs[] = {{.level_db = -20}, {.level_db = -23}, {.level_db = -60}};
    solve(outputs, 2, false);
    assert_float_equal(outputs[0].new_db, -3, 1e-4);
    solve(outputs, 3, false);
    for (int i = 0; i < COUNT(outputs); i++) assert_float_equal(outputs[i].new_db, ((double[]){-15, -12, 0})[i], 1e-4);
}

static void polarity_is_judged_against_the_majority_of_like_speakers(void **state) {
    (void)state;
    aligned_output inverted[] = {{.phase = 3}, {.phase = -3}, {.phase = 2.9}, {.phase = 3.1},
                                 {.phase = 3}, {.phase = 3},  {.phase = 0},   {.phase = 1.5}};
    solve(inverted, COUNT(inverted), false);
    assert_int_equal(inverted[1].polarity, POLARITY_NORMAL);
    assert_int_equal(inverted[6].polarity, POLARITY_REVERSED);
    assert_int_equal(inverted[7].polarity, POLARITY_UNKNOWN);
    aligned_output unlike[] = {{.phase = 0}, {.phase = 1}, {.phase = 2}, {.phase = 3}};
    solve(unlike, COUNT(unlike), false);
    for (int i = 0; i < COUNT(unlike); i++) assert_int_equal(unlike[i].polarity, POLARITY_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_must_agree),
        cmocka_unit_test(all_wait_for_the_slowest_whatever_they_were_given),
        cmocka_unit_test(a_run_that_misses_the_slowest_stays_in_step_with_it),
        cmocka_unit_test(levels_come_down_to_the_quietest_within_reason),
        cmocka_unit_test(polarity_is_judged_against_the_majority_of_like_speakers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
