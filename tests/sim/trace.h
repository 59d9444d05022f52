/* Timestamps that were recorded from a sound path, in the format of `tutti-speaker --check --trace`: a comment, the
 * nominal rate, and then a frame and the microsecond at which it was said to be heard, on each line. */
#pragma once

#include <stdbool.h>

enum { TRACE_MAX_STAMPS = 8192 };

typedef struct {
    int count, next;
    double time_s[TRACE_MAX_STAMPS], late_s[TRACE_MAX_STAMPS];
} trace;

/* These were recorded on devices that run at exactly their nominal rate and lost nothing, so all that departs from a
 * straight line is the timestamps' error. The line's own place is unknown, and is put at their earliest tenth. */
void trace_read(trace *self, const char *name);

/* The error of the next timestamp, if that is due by now. */
bool trace_next(trace *self, double now_s, double *late_s);
