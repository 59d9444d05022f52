/* Preloaded: the monotonic clocks lag by the nanoseconds in the file RIG_SLEPT, as after the machine has slept. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "next.h"

static const volatile int64_t *slept_ns;

__attribute__((constructor)) static void map_file(void) {
    const char *path = getenv("RIG_SLEPT");
    if (path) slept_ns = mmap(NULL, sizeof *slept_ns, PROT_READ, MAP_SHARED, open(path, O_RDONLY | O_CLOEXEC), 0);
}

int clock_gettime(clockid_t id, struct timespec *t) {
    NEXT(clock_gettime);
    const int error = next_clock_gettime(id, t);
    if (error || !slept_ns || (id != CLOCK_MONOTONIC && id != CLOCK_MONOTONIC_RAW && id != CLOCK_MONOTONIC_COARSE))
        return error;
    const int64_t ns = t->tv_sec * INT64_C(1000000000) + t->tv_nsec - *slept_ns;
    *t = (struct timespec){ns / 1000000000, ns % 1000000000};
    return 0;
}
