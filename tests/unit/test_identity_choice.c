/* Which saved identity a speaker takes when its options have changed, or a second one is added. */
#include <stdio.h>

#include "client/native/identity_choice.h"
#include "tests/support/check.h"

static identity_file made_by(const char *name, const char *device) {
    return (identity_file){.token = hash_random(), .options = identity_options_of(name, device)};
}

static identity_suitability judge(const identity_file *saved, const char *name, const char *device) {
    const identity_options options = identity_options_of(name, device);
    return identity_choice_judge(saved, &options);
}

static void take(identity_file *saved, const char *name) {
    const identity_options options = identity_options_of(name, NULL);
    identity_choice_take(saved, &options);
}

static void a_speaker_that_shares_neither_name_nor_device_is_another(void **state) {
    (void)state;
    static const struct {
        const char *old_name, *old_device, *name, *device;
        identity_suitability suits;
    } cases[] = {
        {"left", "USB", "left", "USB", SUITS_OWN},        {NULL, NULL, NULL, NULL, SUITS_OWN},
        {"left", "USB", "left", "HDMI", SUITS_SAME_NAME}, {"left", "USB", "alto", "USB", SUITS_SAME_DEVICE},
        {"left", NULL, "alto", NULL, SUITS_UNDECIDED},    {NULL, "USB", NULL, "HDMI", SUITS_UNDECIDED},
        {NULL, NULL, "left", "USB", SUITS_UNDECIDED},     {"left", "USB", "right", "HDMI", SUITS_NOT},
        {"left", NULL, "right", "HDMI", SUITS_NOT},       {"left", "USB", NULL, NULL, SUITS_NOT},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const identity_file saved = made_by(cases[i].old_name, cases[i].old_device);
        assert_int_equal(judge(&saved, cases[i].name, cases[i].device), cases[i].suits);
    }
    assert_int_equal(judge(&(identity_file){0}, NULL, NULL), SUITS_UNUSED);
}

static void each_earlier_holder_may_ask_it_back_from_the_later_ones(void **state) {
    (void)state;
    identity_file saved = made_by("first", NULL);
    take(&saved, "second");
    take(&saved, "third");
    take(&saved, "third");
    assert_int_equal(judge(&saved, "second", NULL), SUITS_LENT);
    take(&saved, "second");
    assert_int_equal(judge(&saved, "third", NULL), SUITS_UNDECIDED);
    assert_int_equal(judge(&saved, "first", NULL), SUITS_LENT);
    take(&saved, "first");
    assert_int_equal(saved.lender_count, 0);
}

static void many_tries_at_a_new_name_do_not_crowd_out_the_first_holder(void **state) {
    (void)state;
    identity_file saved = made_by("first", NULL);
    for (int i = 0; i < 3 * IDENTITY_MAX_LENDERS; i++) {
        char name[32];
        snprintf(name, sizeof name, "try %d", i);
        take(&saved, name);
    }
    assert_int_equal(saved.lender_count, IDENTITY_MAX_LENDERS);
    assert_int_equal(judge(&saved, "first", NULL), SUITS_LENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_speaker_that_shares_neither_name_nor_device_is_another),
        cmocka_unit_test(each_earlier_holder_may_ask_it_back_from_the_later_ones),
        cmocka_unit_test(many_tries_at_a_new_name_do_not_crowd_out_the_first_holder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
