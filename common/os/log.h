/* Lines on standard error, with control characters disarmed. Any thread but the audio thread may call these. */
#pragma once

#include <stdbool.h>

/* Something that happened, after the time of day. */
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);

/* Why the program cannot do what was asked, after its name. */
__attribute__((format(printf, 1, 2))) void log_error(const char *format, ...);

/* On a terminal, keeps one live line below the others; "" removes it. Elsewhere it does nothing. */
__attribute__((format(printf, 1, 2))) void log_status(const char *format, ...);

bool log_is_terminal(void);

/* For programs that run for months: from now on, log_line() leaves out what comes too often. */
void log_limit_repeats(void);

/* Leaves out every log_line() for a while, once repeats are limited. */
void log_keep_quiet(double seconds);
