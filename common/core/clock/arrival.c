#include "core/clock/arrival.h"

#include <math.h>

/* The most that NTP trims the wall clock's rate by, and the time that it takes to read two clocks. */
static const double MAX_SLEW = 500e-6, READING_NS = 5e3;

int64_t arrival_local_ns(clock_reading before, clock_reading after, int64_t stamp_wall_ns) {
    const double local = (double)(after.local_ns - before.local_ns), wall = (double)(after.wall_ns - before.wall_ns);
    const double age = (double)(after.wall_ns - stamp_wall_ns);
    if (age <= 0 || fabs(wall - local) > MAX_SLEW * local + READING_NS) return after.local_ns;
    return after.local_ns - (int64_t)(age < wall ? age * local / wall : local);
}
