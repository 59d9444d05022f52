#include "audio/chatter.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "os/log.h"
#include "os/memory.h"

#define TRACE "Expression '"

static atomic_bool is_hushed;

static ssize_t on_text(void *unused, const char *text, size_t size) {
    (void)unused;
    if (!size || is_hushed || memmem(text, size, TRACE, strlen(TRACE))) return (ssize_t)size;
    int state; /* PortAudio cancels its thread, which must not happen while that holds the log's lock */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    log_line("%.*s", (int)size - (text[size - 1] == '\n'), text);
    pthread_setcancelstate(state, NULL);
    return (ssize_t)size;
}

static void adopt_stderr(void) {
    FILE *stream = memory_checked(fopencookie(NULL, "w", (cookie_io_functions_t){.write = on_text}));
    setvbuf(stream, NULL, _IOLBF, 0);
    stderr = stream;
}

void chatter_hush(bool hushed) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, adopt_stderr);
    is_hushed = hushed;
}
