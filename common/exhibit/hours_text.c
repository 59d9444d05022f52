#include "exhibit/hours_text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { NOON = 12 * 60, LAST_NIGHT_HOUR = 6 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* With the en dash, the em dash, the minus sign and the non-breaking hyphen, which word processors put in. */
#define DASHES WORDS("-", "\u2013", "\u2014", "\u2212", "\u2011", "to", "until", "till", "through")
#define SEPARATORS WORDS(",", ";", "&", "and")

typedef struct {
    int hour, minute;
    enum { UNSAID, AM, PM } half;
    bool has_minutes, has_leading_zero;
} clock_time;

/* With the two no-break spaces, which come with text from web pages. */
static void skip_spaces(const char **text) {
    const char *before;
    do {
        before = *text;
        *text += strspn(*text, " \t");
        if (strncmp(*text, "\u00a0", 2) == 0) *text += 2;
        if (strncmp(*text, "\u202f", 3) == 0) *text += 3;
    } while (before != *text);
}

/* Moves past the first of `words` that comes next, in any letter case. */
static bool take(const char **text, const char *const words[]) {
    skip_spaces(text);
    while (*words && strncasecmp(*text, *words, strlen(*words)) != 0) words++;
    if (*words) *text += strlen(*words);
    return *words;
}

static bool is_at_end(const char *text) {
    skip_spaces(&text);
    return !*text;
}

int hours_day_number(int year, int month, int day) {
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    const time_t start = timegm(&date);
    const bool exists = year >= 1970 && date.tm_mon == month - 1 && date.tm_mday == day;
    return exists ? (int)(start / 60 / HOURS_DAY_MINUTES) : -1;
}

static bool take_day(const char **text, day_range *range) {
    static const char *const WEEKDAYS[] = {"sundays",   "mondays", "tuesdays", "wednesdays",
                                           "thursdays", "fridays", "saturdays"};
    skip_spaces(text);
    size_t letters = 0;
    while (isalpha((unsigned char)(*text)[letters])) letters++;
    for (int weekday = 0; letters >= 3 && weekday < 7; weekday++) {
        if (strncasecmp(*text, WEEKDAYS[weekday], letters) != 0) continue;
        *range = (day_range){WEEKDAY, weekday, weekday};
        *text += letters + ((*text)[letters] == '.');
        return true;
    }
    int year = HOURS_LEAP_YEAR, month, day, used = 0;
    const bool dated = strcspn(*text, " -") == 4;
    // NOLINTNEXTLINE(cert-err34-c): the widths keep the numbers in range
    if (dated ? sscanf(*text, "%4d-%2d-%2d%n", &year, &month, &day, &used) != 3
              : sscanf(*text, "%2d-%2d%n", &month, &day, &used) != 2)
        return false;
    const int number = hours_day_number(year, month, day);
    *range = (day_range){dated ? DATED : YEARLY, number, number};
    *text += used;
    return number >= 0;
}

static bool take_range(const char **text, day_range *range) {
    *range = (day_range){EVERY_DAY, 0, 0};
    if (take(text, WORDS("every_day", "every day", "everyday", "daily"))) return true;
    *range = (day_range){WEEKDAY, 1, 5};
    if (take(text, WORDS("weekdays"))) return true;
    *range = (day_range){WEEKDAY, 6, 0};
    if (take(text, WORDS("weekends", "weekend"))) return true;
    day_range end;
    if (!take_day(text, range)) return false;
    if (!take(text, DASHES)) return true;
    if (!take_day(text, &end) || end.kind != range->kind) return false;
    range->last = end.last;
    return range->kind != DATED || range->last >= range->first;
}

int hours_read_days(const char *text, day_range ranges[HOURS_MAX_RANGES]) {
    for (int count = 0; count < HOURS_MAX_RANGES && take_range(&text, &ranges[count++]);)
        if (!take(&text, SEPARATORS)) return is_at_end(text) ? count : -1;
    return -1;
}

static bool take_time(const char **text, clock_time *time) {
    *time = (clock_time){.hour = 12, .half = PM};
    if (take(text, WORDS("12 noon", "noon", "midday"))) return true;
    time->half = AM;
    if (take(text, WORDS("12 midnight", "midnight"))) return true;
    const char *at = *text;
    if (!isdigit((unsigned char)*at)) return false;
    *time = (clock_time){.hour = *at - '0', .has_leading_zero = *at == '0'};
    if (isdigit((unsigned char)*++at)) time->hour = 10 * time->hour + *at++ - '0';
    time->has_minutes = *at && strchr(":.h", *at) && at[1] >= '0' && at[1] <= '5' && isdigit((unsigned char)at[2]);
    if (time->has_minutes) time->minute = 10 * (at[1] - '0') + at[2] - '0';
    *text = at + (time->has_minutes ? 3 : *at == 'h');
    time->has_minutes |= *at == 'h'; /* 12h is 12:00 */
    time->half = take(text, WORDS("am", "a.m.", "a.m")) ? AM : take(text, WORDS("pm", "p.m.", "p.m")) ? PM : UNSAID;
    return time->half ? time->hour >= 1 && time->hour <= 12 : 60 * time->hour + time->minute <= HOURS_DAY_MINUTES;
}

static int minutes_of(clock_time time) {
    return 60 * (time.half ? time.hour % 12 : time.hour) + time.minute + (time.half == PM ? NOON : 0);
}

static bool is_in_either_half(clock_time time) { return !time.half && time.hour >= 1 && time.hour <= 12; }

/* Where only one end says am or pm, as in 10-6pm, the other makes the period shorter than 12 hours. False if it could
 * as well be a long day, as 9-10pm could. */
static bool infer_half(clock_time *from, clock_time *to) {
    clock_time *unsaid = from->half ? to : from;
    if (!from->half == !to->half || !is_in_either_half(*unsaid) || unsaid->has_leading_zero) return true;
    unsaid->half = AM;
    const int length = (minutes_of(*to) - minutes_of(*from) + HOURS_DAY_MINUTES) % HOURS_DAY_MINUTES;
    if (length == 0 || length > NOON) unsaid->half = PM;
    return unsaid == to || from->half == AM || to->half == AM || from->hour % 12 <= LAST_NIGHT_HOUR;
}

static bool take_period(const char **text, int previous_end, hours_period *period) {
    clock_time from, to;
    if (!take_time(text, &from) || !take(text, DASHES) || !take_time(text, &to) || !infer_half(&from, &to))
        return false;
    *period = (hours_period){minutes_of(from), minutes_of(to), from.half || to.half, false};
    const bool is_overnight = period->to < period->from;
    if (is_overnight) period->to += HOURS_DAY_MINUTES;
    if (period->to == period->from) return false;
    if (!is_in_either_half(from) || !is_in_either_half(to)) return true;
    const bool follows_morning = period->from < previous_end && period->from + NOON >= previous_end;
    period->is_doubtful = is_overnight || follows_morning || (from.hour <= LAST_NIGHT_HOUR && !from.has_leading_zero);
    return from.has_minutes && to.has_minutes;
}

int hours_read_periods(const char *text, hours_period periods[HOURS_MAX_PERIODS]) {
    if (!text) return -1;
    if (take(&text, WORDS("closed"))) return is_at_end(text) ? 0 : -1;
    *periods = (hours_period){.to = HOURS_DAY_MINUTES};
    if (take(&text, WORDS("all day", "24 hours"))) return is_at_end(text) ? 1 : -1;
    for (int count = 0; count < HOURS_MAX_PERIODS; count++) {
        if (!take_period(&text, count ? periods[count - 1].to : 0, &periods[count])) break;
        if (!take(&text, SEPARATORS)) return is_at_end(text) ? count + 1 : -1;
    }
    return -1;
}
