#include "exhibit/hours.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { DAY_MINUTES = 24 * 60, MAX_PERIODS = 8, LEAP_YEAR = 2000, RANK_STEP = 1 << 24 };

/* In order of rank. Days are numbered within their kind; a range of the first two may wrap round. */
typedef struct {
    enum { EVERY_DAY, WEEKDAY, YEARLY, DATED } kind;
    int first, last;
} day_range;

typedef struct {
    int count;
    int from[MAX_PERIODS], to[MAX_PERIODS]; /* minutes from midnight; `to` may be in the next day */
} periods;

static const char *const WEEKDAYS[] = {"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"};

/* Days since 1970, or -1 if there is no such date. */
static int day_number(int year, int month, int day) {
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    const time_t start = timegm(&date);
    return year >= 1970 && date.tm_mon == month - 1 && date.tm_mday == day ? (int)(start / 60 / DAY_MINUTES) : -1;
}

/* Returns what follows the day, or NULL. */
static const char *read_day(const char *text, day_range *range) {
    int year = LEAP_YEAR, month, day, used = 0;
    text += strspn(text, " ");
    const size_t letters = strcspn(text, " -");
    for (int weekday = 0; weekday < 7; weekday++)
        if (letters >= 3 && strncasecmp(text, WEEKDAYS[weekday], letters) == 0) {
            *range = (day_range){WEEKDAY, weekday, weekday};
            return text + letters;
        }
    const bool dated = letters == 4;
    // NOLINTNEXTLINE(cert-err34-c): the widths keep the numbers in range
    if (dated ? sscanf(text, "%4d-%2d-%2d%n", &year, &month, &day, &used) != 3
              : sscanf(text, "%2d-%2d%n", &month, &day, &used) != 2)
        return NULL;
    *range = (day_range){dated ? DATED : YEARLY, day_number(year, month, day), day_number(year, month, day)};
    return range->first < 0 ? NULL : text + used;
}

/* Returns what follows "-", an en dash or "to", or NULL. */
static const char *after_dash(const char *text) {
    static const char *const DASHES[] = {"-", "\xe2\x80\x93", "to"};
    text += strspn(text, " ");
    for (size_t i = 0; i < sizeof DASHES / sizeof *DASHES; i++)
        if (strncmp(text, DASHES[i], strlen(DASHES[i])) == 0) return text + strlen(DASHES[i]);
    return NULL;
}

static bool is_blank(const char *text) { return text && !text[strspn(text, " ")]; }

static bool read_days(const char *text, day_range *range) {
    *range = (day_range){EVERY_DAY, 0, 0};
    if (strcmp(text, "every_day") == 0) return true;
    const char *rest = read_day(text, range);
    if (!rest || is_blank(rest)) return rest;
    day_range end;
    if (!(rest = after_dash(rest)) || !is_blank(read_day(rest, &end)) || end.kind != range->kind) return false;
    range->last = end.last;
    return range->kind != DATED || range->last >= range->first;
}

static const char *read_time(const char *text, int *minutes) {
    char tens[2], units[2];
    int hour, used = 0;
    // NOLINTNEXTLINE(cert-err34-c): likewise
    if (!text || sscanf(text, "%2d%*1[:.]%1[0-5]%1[0-9]%n", &hour, tens, units, &used) != 3) return NULL;
    *minutes = 60 * hour + 10 * (*tens - '0') + *units - '0';
    return hour >= 0 && *minutes <= DAY_MINUTES ? text + used : NULL;
}

static bool read_periods(const char *text, periods *open) {
    open->count = 0;
    if (!text || strcasecmp(text, "closed") == 0) return text;
    for (; open->count < MAX_PERIODS; text++) {
        int *from = &open->from[open->count], *to = &open->to[open->count++];
        if (!(text = read_time(text, from)) || !(text = read_time(after_dash(text), to)) || *from == *to) return false;
        if (*to < *from) *to += DAY_MINUTES;
        text += strspn(text, " ");
        if (*text != ',') return !*text;
    }
    return false;
}

bool hours_check(const char *days, const json_t *times, failure *why) {
    periods open;
    if (strcmp(days, "note") == 0) return true;
    if (!read_days(days, &(day_range){0}))
        return FAIL(why,
                    "\"%.64s\" is not a day: use every_day, a weekday, MONTH-DAY as in 12-25, or a date as in "
                    "2027-12-25, or two of a kind with \" to \" between",
                    days);
    if (!read_periods(json_string_value(times), &open))
        return FAIL(
            why,
            "\"%s\" must be \"closed\" or up to %d periods by the 24-hour clock, as in \"10:00-13:00, 14:00-18:00\"",
            days, MAX_PERIODS);
    for (int i = 0; i < open.count; i++)
        if (open.from[i] <= 12 * 60 && open.to[i] > DAY_MINUTES && open.to[i] - open.from[i] > 12 * 60)
            return FAIL(why,
                        "\"%s\" would run from the morning into the next day; write 5 in the afternoon as 17:00, or "
                        "if it is meant, end the period at 24:00 and start another at 00:00",
                        days);
    return true;
}

static periods periods_of(json_t *hours, const struct tm *day) {
    const int numbers[] = {[WEEKDAY] = day->tm_wday,
                           [YEARLY] = day_number(LEAP_YEAR, day->tm_mon + 1, day->tm_mday),
                           [DATED] = day_number(day->tm_year + 1900, day->tm_mon + 1, day->tm_mday)};
    periods open = {0};
    int best = INT_MIN;
    for (void *pair = json_object_iter(hours); pair; pair = json_object_iter_next(hours, pair)) {
        day_range range;
        if (!read_days(json_object_iter_key(pair), &range)) continue; /* a note */
        const int number = numbers[range.kind];
        const bool wraps = range.last < range.first;
        const int length = range.last - range.first + (!wraps ? 0 : range.kind == WEEKDAY ? 7 : 366);
        const int rank = (int)range.kind * RANK_STEP - length;
        if (rank < best ||
            (wraps ? number < range.first && number > range.last : number < range.first || number > range.last))
            continue;
        best = rank;
        read_periods(json_string_value(json_object_iter_value(pair)), &open);
    }
    return open;
}

bool hours_are_open(json_t *hours, const struct tm *local) {
    for (int days_ago = 0; days_ago < 2; days_ago++) {
        struct tm day = {.tm_year = local->tm_year, .tm_mon = local->tm_mon, .tm_mday = local->tm_mday - days_ago};
        timegm(&day);
        const periods open = periods_of(hours, &day);
        const int minute = days_ago * DAY_MINUTES + local->tm_hour * 60 + local->tm_min;
        for (int i = 0; i < open.count; i++)
            if (minute >= open.from[i] && minute < open.to[i]) return true;
    }
    return false;
}
