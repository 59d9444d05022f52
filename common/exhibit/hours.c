#include "exhibit/hours.h"

#include <limits.h>
#include <string.h>
#include <sys/param.h>

enum { RANK_STEP = 1 << 24, NO_RANK = INT_MIN, YEAR_DAYS = 366, NOON = 12 * 60 };

bool hours_check(const char *days, const json_t *times, failure *why) {
    day_range ranges[HOURS_MAX_RANGES];
    hours_period periods[HOURS_MAX_PERIODS];
    if (strcmp(days, "note") == 0) return true;
    if (hours_read_days(days, ranges) < 0)
        return FAIL(why,
                    "\"%.64s\" is not a day: use every_day, a weekday, MONTH-DAY as in 12-25, or a date as in "
                    "2027-12-25, or two of a kind with \" to \" between",
                    days);
    const int count = hours_read_periods(json_string_value(times), periods);
    if (count < 0)
        return FAIL(why,
                    "\"%s\" must be \"closed\" or up to %d periods, by the 24-hour clock or with am and pm, as in "
                    "\"10:00-13:00, 14:00-18:00\" or \"10am-6pm\"",
                    days, HOURS_MAX_PERIODS);
    for (const hours_period *one = periods; one < periods + count; one++)
        if (!one->has_half && one->from <= NOON && one->to > HOURS_DAY_MINUTES && one->to - one->from > NOON)
            return FAIL(why,
                        "\"%s\" would run from the morning into the next day; write 5 in the afternoon as 17:00 or "
                        "5pm, and 5 in the morning as 5am",
                        days);
    return true;
}

bool hours_check_doubts(const char *days, const json_t *times, failure *why) {
    hours_period periods[HOURS_MAX_PERIODS];
    const int count = strcmp(days, "note") == 0 ? 0 : hours_read_periods(json_string_value(times), periods);
    for (const hours_period *one = periods; one < periods + count; one++)
        if (one->is_doubtful)
            return FAIL(why,
                        "\"%s\": %d:%02d-%d:%02d could be by day or by night; add am and pm, or write 5pm as 17:00",
                        days, one->from / 60, one->from % 60, one->to / 60 % 24, one->to % 60);
    return true;
}

/* How particular a rule's days are about one day, whose number in each kind of range is given. */
static int rank_of(const char *days, const int numbers[]) {
    day_range ranges[HOURS_MAX_RANGES];
    int best = NO_RANK;
    for (int i = hours_read_days(days, ranges) - 1; i >= 0; i--) { /* a note has none */
        const day_range range = ranges[i];
        const int number = numbers[range.kind];
        const bool wraps = range.last < range.first;
        const int length = range.last - range.first + (!wraps ? 0 : range.kind == WEEKDAY ? 7 : YEAR_DAYS);
        const int rank = (int)range.kind * RANK_STEP - length;
        if (wraps ? number >= range.first || number <= range.last : number >= range.first && number <= range.last)
            best = rank > best ? rank : best;
    }
    return best;
}

static const char *find_rule(json_t *hours, const struct tm *day) {
    const int numbers[] = {[WEEKDAY] = day->tm_wday,
                           [YEARLY] = hours_day_number(HOURS_LEAP_YEAR, day->tm_mon + 1, day->tm_mday),
                           [DATED] = hours_day_number(day->tm_year + 1900, day->tm_mon + 1, day->tm_mday)};
    const char *rule = NULL;
    int best = NO_RANK;
    for (void *pair = json_object_iter(hours); pair; pair = json_object_iter_next(hours, pair)) {
        const int rank = rank_of(json_object_iter_key(pair), numbers);
        if (rank == NO_RANK || rank < best) continue;
        best = rank;
        rule = json_object_iter_key(pair);
    }
    return rule;
}

hours_day hours_of_day(json_t *hours, const struct tm *local, int days_later) {
    hours_day day = {0};
    for (int days_ago = 1; days_ago >= 0; days_ago--) {
        day.date = (struct tm){
            .tm_year = local->tm_year, .tm_mon = local->tm_mon, .tm_mday = local->tm_mday + days_later - days_ago};
        timegm(&day.date);
        day.rule = find_rule(hours, &day.date);
        hours_period periods[HOURS_MAX_PERIODS];
        const int count =
            day.rule ? hours_read_periods(json_string_value(json_object_get(hours, day.rule)), periods) : 0;
        for (int i = 0; i < count; i++) {
            const int from = MAX(0, periods[i].from - days_ago * HOURS_DAY_MINUTES),
                      to = MIN(HOURS_DAY_MINUTES, periods[i].to - days_ago * HOURS_DAY_MINUTES);
            if (to > from) memset(day.is_open + from, true, to - from);
        }
    }
    return day;
}

bool hours_are_open(json_t *hours, const struct tm *local) {
    const hours_day day = hours_of_day(hours, local, 0);
    return day.is_open[60 * local->tm_hour + local->tm_min];
}

bool hours_find_change(json_t *hours, const struct tm *local, struct tm *change) {
    const bool is_open = hours_are_open(hours, local);
    for (int days_later = 0; days_later <= YEAR_DAYS; days_later++) {
        const hours_day day = hours_of_day(hours, local, days_later);
        for (int minute = days_later ? 0 : 60 * local->tm_hour + local->tm_min; minute < HOURS_DAY_MINUTES; minute++) {
            if (day.is_open[minute] == is_open) continue;
            *change = day.date;
            change->tm_hour = minute / 60;
            change->tm_min = minute % 60;
            return true;
        }
    }
    return false;
}
