/* Reads the days and the times of opening hours as people type them. */
#pragma once

#include <stdbool.h>

enum { HOURS_DAY_MINUTES = 24 * 60, HOURS_MAX_PERIODS = 8, HOURS_MAX_RANGES = 8, HOURS_LEAP_YEAR = 2000 };

/* In order of rank. Days are numbered within their kind; a range of weekdays or yearly days may wrap round. */
typedef struct {
    enum { EVERY_DAY, WEEKDAY, YEARLY, DATED } kind;
    int first, last;
} day_range;

typedef struct {
    int from, to;     /* minutes from midnight; `to` may be in the next day */
    bool has_half;    /* it says am or pm */
    bool is_doubtful; /* it has been read by the 24-hour clock, but looks as if an afternoon was meant */
} hours_period;

/* Days since 1970, or -1 if there is no such date. */
int hours_day_number(int year, int month, int day);

/* Each returns how many it has read, or -1 if the text is not understood. "closed" has no periods. */
int hours_read_days(const char *text, day_range ranges[HOURS_MAX_RANGES]);
int hours_read_periods(const char *text, hours_period periods[HOURS_MAX_PERIODS]);
