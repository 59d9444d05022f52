#include <string.h>

#include "exhibit/hours.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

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
    const char *hours = "{\"note\": \"00:00-24:00\", \"2027-12-31\": \"20:00-02:00\", \"tuesday\": \"00:00-24:00\"}";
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
                              {"mon", "10-6"},
                              {"mon", "9-11"},
                              {"mon", "9-10pm"},
                              {"mon", "13pm-5pm"},
                              {"mon", "closed for lunch"},
                              {"mon", "10:00-12:30, 1:30-5:00"},
                              {"mon", "10:00-12:30, 01:30-05:00"},
                              {"mon", "9:00-12:00, 7:00-10:00"},
                              {"mon", "12:30-5:00"},
                              {"mon", "2:00-5:00"},
                              {"mon,", "closed"},
                              {"monsoon", "closed"},
                              {"mon", "10:00-6:00"},
                              {"mon", "10:00-24:01"},
                              {"mon", "10:00-10:00"},
                              {"mon", ""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        json_t *times = json_string(cases[i][1]);
        if (hours_check(cases[i][0], times, &(failure){0}) && hours_check_doubts(cases[i][0], times, &(failure){0}))
            fail_msg("%s: %s", cases[i][0], cases[i][1]);
        json_decref(times);
    }
}

static void hours_as_people_type_them_are_the_same_as_clean_ones(void **state) {
    (void)state;
    const char *cases[][4] = {{"Tue\u2013Sun", "10am-6pm", "tue to sun", "10:00-18:00"},
                              {"Tues. \u2014 Thurs.", "10:30\u202fAM \u2013 6:00\u202fPM", "tue-thu", "10:30-18:00"},
                              {"Weekends", "10 a.m. to noon; 1-5pm", "sat-sun", "10:00-12:00, 13:00-17:00"},
                              {"Weekdays ", "10-6pm", "mon-fri", "10:00-18:00"},
                              {"Mondays, Wed & tue", "10am-6", "mon-wed", "10:00-18:00"},
                              {"Daily", "10-18", "every_day", "10:00-18:00"},
                              {"every day", "9h30-12h and 14h-18h", "every_day", "09:30-12:00, 14:00-18:00"},
                              {"Fri", "8pm-midnight", "fri", "20:00-24:00"},
                              {"Fri", "8-2am", "fri", "20:00-2:00"},
                              {"Fri", "12pm-12am", "fri", "12:00-24:00"},
                              {"Fri", "12am-5am, 10am\u00a0until\u00a011pm", "fri", "10:00-23:00, 00:00-05:00"},
                              {"Sun", "All day", "sun", "00:00-24:00"},
                              {"Sun", " Closed ", "sun", "closed"}};
    const struct tm first = {.tm_year = 127, .tm_mon = 5, .tm_mday = 1};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        json_t *both[2];
        failure why;
        for (size_t k = 0; k < 2; k++) {
            const char *days = cases[i][2 * k];
            both[k] = json_pack("{ss}", days, cases[i][2 * k + 1]);
            const json_t *times = json_object_get(both[k], days);
            if (!hours_check(days, times, &why) || !hours_check_doubts(days, times, &why)) fail_msg("%s", why.text);
        }
        for (int day = 0; day < 7; day++) {
            const hours_day typed = hours_of_day(both[0], &first, day), clean = hours_of_day(both[1], &first, day);
            if (memcmp(typed.is_open, clean.is_open, sizeof typed.is_open) != 0) fail_msg("%s", cases[i][1]);
        }
        json_decref(both[0]);
        json_decref(both[1]);
    }
}

static void the_next_change_is_found_past_midnight_and_past_a_holiday(void **state) {
    (void)state;
    json_t *hours = json_pack("{ss ss}", "every_day", "20:00-02:00", "12-24 to 01-02", "closed");
    struct tm at = {.tm_year = 127, .tm_mon = 11, .tm_mday = 23, .tm_hour = 21};
    char text[32];
    for (const char *const *wanted = (const char *[]){"2027-12-24 02:00", "2028-01-03 20:00", NULL}; *wanted;
         wanted++) {
        assert_true(hours_find_change(hours, (struct tm[]){at}, &at));
        strftime(text, sizeof text, "%F %R", &at);
        assert_string_equal(text, *wanted);
    }
    json_object_del(hours, "every_day");
    assert_false(hours_find_change(hours, (struct tm[]){at}, &at));
    json_decref(hours);
}

enum { DAY_MINUTES = 24 * 60, FIRST_DAY = 21150, DAYS = 140 }; /* over New Year and a leap day */

static void write_day(char text[32], int day, int kind) {
    const time_t start = (time_t)day * DAY_MINUTES * 60;
    strftime(text, 32, kind == 1 ? "%A" : kind == 2 ? "%m-%d" : "%F", gmtime(&start));
}

/* Rules of each kind are painted on a calendar, the weakest first, and the calendar is then compared. */
static void random_hours_agree_with_a_calendar(void **state) {
    (void)state;
    int open_count = 0, overnight_count = 0;
    for (unsigned seed = 0; seed < 60; seed++) {
        random_source dice = random_from_seed(seed);
        int from[DAYS] = {0}, to[DAYS] = {0};
        json_t *hours = json_object();
        for (int kind = random_below(&dice, 2); kind < 4; kind++) {
            const int first = random_below(&dice, DAYS), length = random_below(&dice, kind == 1 ? 7 : 60);
            const int opens = random_below(&dice, DAY_MINUTES), closes = opens + 1 + random_below(&dice, 12 * 60);
            for (int day = 0; day < DAYS; day++) {
                const int since = kind == 1 ? (day + 7 * DAYS - first) % 7 : day - first;
                if (!kind || (since >= 0 && since <= length)) from[day] = opens, to[day] = closes;
            }
            char ends[2][32], days[80];
            for (int i = 0; i < 2; i++) write_day(ends[i], FIRST_DAY + first + i * length, kind);
            snprintf(days, sizeof days, "%s to %s", ends[0], ends[1]);
            json_t *times = json_sprintf("%d:%02d-%d:%02d", opens / 60, opens % 60, closes / 60 % 24, closes % 60);
            assert_true(hours_check(kind ? days : "every_day", times, &(failure){0}));
            json_object_set_new(hours, kind ? days : "every_day", times);
        }
        for (int day = 1; day < DAYS; day++) {
            const int edges[] = {from[day], to[day], to[day - 1], random_below(&dice, DAY_MINUTES)};
            const int minute = (edges[random_below(&dice, 4)] + DAY_MINUTES - random_below(&dice, 2)) % DAY_MINUTES;
            const bool overnight = minute + DAY_MINUTES < to[day - 1];
            const bool open = overnight || (minute >= from[day] && minute < to[day]);
            const time_t moment = ((time_t)(FIRST_DAY + day) * DAY_MINUTES + minute) * 60;
            if (hours_are_open(hours, gmtime(&moment)) != open) fail_msg("seed %u, day %d", seed, day);
            open_count += open;
            overnight_count += overnight;
        }
        json_decref(hours);
    }
    assert_true(open_count > 2000 && overnight_count > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_most_particular_day_wins_in_any_order),
        cmocka_unit_test(a_late_night_runs_into_a_day_that_is_closed),
        cmocka_unit_test(what_could_be_misread_is_refused),
        cmocka_unit_test(hours_as_people_type_them_are_the_same_as_clean_ones),
        cmocka_unit_test(the_next_change_is_found_past_midnight_and_past_a_holiday),
        cmocka_unit_test(random_hours_agree_with_a_calendar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
