#include "server/exhibit/hours.h"
#include "tests/support/check.h"

static bool is_open(const char *text, const char *when) {
    json_t *hours = json_loads(text, 0, NULL);
    failure why;
    for (void *pair = json_object_iter(hours); pair; pair = json_object_iter_next(hours, pair))
        if (!hours_check(json_object_iter_key(pair), json_object_iter_value(pair), &why)) fail_msg("%s", why.text);
    struct tm local = {0};
    assert_non_null(strptime(when, "%F %R", &local));
    const bool open = hours_are_open(hours, &local);
    json_decref(hours);
    return open;
}

static void the_most_particular_day_wins_in_any_order(void **state) {
    (void)state;
    const char *hours = "{\"2027-12-27\": \"12:00-13:00\", \"12-24 to 01-02\": \"closed\", \"Sat\": \"9.30 - 20:00\","
                        "\"friday-monday\": \"11:00-13:00, 14:00\xe2\x80\x93"
                        "16:00\", \"every_day\": \"10:00 to 18:00\", \"02-29\": \"closed\"}";
    const struct {
        const char *when;
        bool open;
    } cases[] = {{"2027-06-01 09:59", false}, {"2027-06-01 10:00", true},  {"2027-06-01 17:59", true},
                 {"2027-06-01 18:00", false}, {"2027-06-05 09:30", true},  {"2027-06-06 10:30", false},
                 {"2027-06-06 13:30", false}, {"2027-06-07 15:00", true},  {"2027-12-23 12:00", true},
                 {"2027-12-28 12:00", false}, {"2028-01-02 12:00", false}, {"2027-12-27 12:00", true},
                 {"2028-02-29 12:00", false}, {"2027-03-01 12:00", true}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (is_open(hours, cases[i].when) != cases[i].open) fail_msg("%s", cases[i].when);
}

static void a_late_night_runs_into_a_day_that_is_closed(void **state) {
    (void)state;
    const char *hours = "{\"2027-12-31\": \"20:00-02:00\", \"tuesday\": \"00:00-24:00\"}";
    assert_true(is_open(hours, "2028-01-01 01:59") && is_open(hours, "2027-06-01 23:59"));
    assert_false(is_open(hours, "2028-01-01 02:00") || is_open(hours, "2027-12-31 01:00") ||
                 is_open(hours, "2027-06-02 00:00"));
}

static void what_could_be_misread_is_refused(void **state) {
    (void)state;
    const char *cases[][2] = {{"25-12", "closed"},
                              {"02-30", "closed"},
                              {"12/25", "closed"},
                              {"mon to 12-25", "closed"},
                              {"2027-02-01 to 2027-01-01", "closed"},
                              {"", "closed"},
                              {"mon", "10-18"},
                              {"mon", "10:00-6:00"},
                              {"mon", "10:00am-6:00pm"},
                              {"mon", "10:00-24:01"},
                              {"mon", "10:00-10:00"},
                              {"mon", ""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        json_t *times = json_string(cases[i][1]);
        if (hours_check(cases[i][0], times, &(failure){""})) fail_msg("%s: %s", cases[i][0], cases[i][1]);
        json_decref(times);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_most_particular_day_wins_in_any_order),
        cmocka_unit_test(a_late_night_runs_into_a_day_that_is_closed),
        cmocka_unit_test(what_could_be_misread_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
