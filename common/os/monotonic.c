#include "os/monotonic.h"

#include <time.h>

int64_t monotonic_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

monotonic_lag monotonic_read_lag(void) {
    struct timespec since_boot;
    const int64_t before_ns = monotonic_ns();
    clock_gettime(CLOCK_BOOTTIME, &since_boot);
    const int64_t boot_ns = since_boot.tv_sec * INT64_C(1000000000) + since_boot.tv_nsec;
    return (monotonic_lag){boot_ns - monotonic_ns(), boot_ns - before_ns};
}
