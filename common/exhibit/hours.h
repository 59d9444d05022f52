/* Opening hours, by weekday and by date. */
#pragma once

#include <jansson.h>
#include <time.h>

#include "os/failure.h"

/* Checks one member of "hours", such as "monday": "10:00-13:00, 14:00-18:00". */
bool hours_check(const char *days, const json_t *times, failure *why);

/* `hours` has been checked. A date outranks a day of every year, then a weekday, then "every_day"; among equals the
 * shorter range wins. A day that none names is closed. */
bool hours_are_open(json_t *hours, const struct tm *local);
