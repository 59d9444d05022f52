/* Timestamps that were recorded from a sound path, in the format of `tutti-speaker --check --trace`: a comment, the
 * device's rate, and then a frame and the microsecond at which it was said to be heard, on each line.
 * A browser's has the microsecond by which the frame had been rendered, and then any timestamp for it. */
#pragma once

#include <stdbool.h>

enum { TRACE_MAX_LINES = 8192 };

/* How late a line's two times are. The second is NAN if it has none. */
typedef struct {
    double late_s, second_late_s;
} trace_line;

typedef struct {
    int count, next;
    double time_s[TRACE_MAX_LINES], late_s[TRACE_MAX_LINES], second_late_s[TRACE_MAX_LINES];
} trace;

/* These were recorded on devices that run at exactly that rate and lost nothing, so all that departs from a straight
 * line is the timestamps' error. The line's own place is unknown. It is put at a card's earliest tenth, at a browser's
 * earliest hundredth of renderings, and in the middle of a browser's timestamps. */
void trace_read(trace *self, const char *name, bool is_browsers);

/* The next line, if that is due by now. */
bool trace_next(trace *self, double now_s, trace_line *line);
