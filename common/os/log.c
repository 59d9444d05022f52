#include "os/log.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "os/monotonic.h"
#include "os/repeats.h"
#include "os/text.h"

#define ERASE_LINE "\r\033[K"
/* A status that wrapped could not be erased. */
#define UNWRAPPED(text) "\033[?7l" text "\033[?7h"

enum { LINE_SIZE = 1280 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char status[LINE_SIZE];
static atomic_bool limited;
static _Atomic double quiet_until_s;

static double now_s(void) { return (double)monotonic_ns() / 1e9; }

bool log_is_terminal(void) { return isatty(STDERR_FILENO); }

void log_limit_repeats(void) { limited = true; }

void log_keep_quiet(double seconds) { quiet_until_s = now_s() + seconds; }

__attribute__((format(printf, 3, 0))) static void print(const char *prefix, bool may_skip, const char *format,
                                                        va_list arguments) {
    char line[LINE_SIZE], note[48] = "";
    unsigned left_out = 0;
    vsnprintf(line, sizeof line, format, arguments);
    text_disarm(line);
    pthread_mutex_lock(&lock);
    if (!may_skip || (now_s() >= quiet_until_s && repeats_allow(format, line, now_s(), &left_out))) {
        if (left_out) snprintf(note, sizeof note, " (after %u more like it)", left_out);
        if (*status)
            dprintf(STDERR_FILENO, ERASE_LINE "%s %s%s\n" UNWRAPPED("%s"), prefix, line, note, status);
        else
            dprintf(STDERR_FILENO, "%s %s%s\n", prefix, line, note);
    }
    pthread_mutex_unlock(&lock);
}

void log_line(const char *format, ...) {
    char stamp[32];
    struct tm local;
    strftime(stamp, sizeof stamp, "%F %T", localtime_r(&(time_t){time(NULL)}, &local));
    va_list arguments;
    va_start(arguments, format);
    print(stamp, limited, format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...) {
    char name[64];
    snprintf(name, sizeof name, "%s:", program_invocation_short_name);
    va_list arguments;
    va_start(arguments, format);
    print(name, false, format, arguments);
    va_end(arguments);
}

void log_status(const char *format, ...) {
    if (!log_is_terminal()) return;
    pthread_mutex_lock(&lock);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(status, sizeof status, format, arguments);
    va_end(arguments);
    text_disarm(status);
    dprintf(STDERR_FILENO, ERASE_LINE UNWRAPPED("%s"), status);
    pthread_mutex_unlock(&lock);
}
