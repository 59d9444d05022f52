/* Keeps a log bounded: a line that repeats, and the lines of one kind, each have an allowance that refills slowly. */
#pragma once

#include <stdbool.h>

/* Whether to show a line, which was made from `format`. If so, `left_out` is how many of its kind were not shown since
 * the last that was. One thread at a time. */
bool repeats_allow(const char *format, const char *line, double now_s, unsigned *left_out);
