/* The one clock that Tutti times anything by. NTP neither steps nor slews it. */
#pragma once

#include <stdint.h>
#include <time.h>

/* Safe on the audio thread. */
int64_t monotonic_ns(void);

/* That clock stands still while the machine sleeps. These bound how far it has fallen behind since the boot. */
typedef struct {
    int64_t least_ns, most_ns;
} monotonic_lag;

monotonic_lag monotonic_read_lag(void);

/* A recent time on another of the system's clocks, on this one. Safe on the audio thread. A hold-up makes it late. */
int64_t monotonic_of(clockid_t clock, int64_t ns);
