#include "os/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "os/text.h"

#define ERASE_LINE "\r\033[K"
/* A status that wrapped could not be erased. */
#define UNWRAPPED(text) "\033[?7l" text "\033[?7h"

enum { LINE_SIZE = 1280 };

static char status[LINE_SIZE]; /* guarded by the lock of stderr */

bool log_is_terminal(void) { return isatty(STDERR_FILENO); }

__attribute__((format(printf, 3, 0))) static void print(const char *prefix, const char *separator, const char *format,
                                                        va_list arguments) {
    char line[LINE_SIZE];
    vsnprintf(line, sizeof line, format, arguments);
    text_disarm(line);
    flockfile(stderr);
    if (*status)
        fprintf(stderr, ERASE_LINE "%s%s%s\n" UNWRAPPED("%s"), prefix, separator, line, status);
    else
        fprintf(stderr, "%s%s%s\n", prefix, separator, line);
    funlockfile(stderr);
}

void log_line(const char *format, ...) {
    char stamp[32];
    struct tm local;
    strftime(stamp, sizeof stamp, "%F %T", localtime_r(&(time_t){time(NULL)}, &local));
    va_list arguments;
    va_start(arguments, format);
    print(stamp, " ", format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(program_invocation_short_name, ": ", format, arguments);
    va_end(arguments);
}

void log_status(const char *format, ...) {
    if (!log_is_terminal()) return;
    flockfile(stderr);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(status, sizeof status, format, arguments);
    va_end(arguments);
    text_disarm(status);
    fprintf(stderr, ERASE_LINE UNWRAPPED("%s"), status);
    funlockfile(stderr);
}
