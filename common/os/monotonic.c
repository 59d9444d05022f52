#include "os/monotonic.h"

static int64_t read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

int64_t monotonic_ns(void) { return read_ns(CLOCK_MONOTONIC_RAW); }

int64_t monotonic_of(clockid_t clock, int64_t ns) {
    const int64_t age_ns = read_ns(clock) - ns;
    return monotonic_ns() - age_ns;
}

monotonic_lag monotonic_read_lag(void) {
    const int64_t before_ns = monotonic_ns(), boot_ns = read_ns(CLOCK_BOOTTIME);
    return (monotonic_lag){boot_ns - monotonic_ns(), boot_ns - before_ns};
}
