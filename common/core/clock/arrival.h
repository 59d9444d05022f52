/* When a packet arrived. The kernel stamps that before any thread wakes, but only in wall time. */
#pragma once

#include <stdint.h>

/* Both clocks at one moment. Read the wall clock first: a hold-up between the two then only adds delay. */
typedef struct {
    int64_t wall_ns, local_ns;
} clock_reading;

/* The local time of a stamp that was made between two readings. If the wall clock stepped meanwhile it gives
 * the later reading, which looks like a slow packet and so carries no weight. */
int64_t arrival_local_ns(clock_reading before, clock_reading after, int64_t stamp_wall_ns);
