/* Opening hours, by weekday and by date. */
#pragma once

#include <jansson.h>
#include <time.h>

#include "exhibit/hours_text.h"
#include "os/failure.h"

/* Checks one member of "hours", such as "monday": "10:00-13:00, 14:00-18:00". */
bool hours_check(const char *days, const json_t *times, failure *why);

/* Of a member that has been checked: false if it looks as if other times were meant, as in "10:00-12:30, 1:30-5:00". */
bool hours_check_doubts(const char *days, const json_t *times, failure *why);

/* A day from midnight to midnight, with what runs on from the night before. */
typedef struct {
    struct tm date;
    const char *rule; /* the key of the hours that decides it, or NULL */
    bool is_open[HOURS_DAY_MINUTES];
} hours_day;

/* `hours` has been checked. A date outranks a day of every year, then a weekday, then "every_day"; among equals the
 * shorter range wins. A day that none names is closed. */
hours_day hours_of_day(json_t *hours, const struct tm *local, int days_later);
bool hours_are_open(json_t *hours, const struct tm *local);

/* The local time at which it next opens or closes. False if it does neither within a year. */
bool hours_find_change(json_t *hours, const struct tm *local, struct tm *change);
