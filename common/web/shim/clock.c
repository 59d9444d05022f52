/* Probes, and the server clock that comes of them. */
#include <math.h>

#include "web/shim/shim.h"

static next_probe probe;

/* For a page that needs the clock and takes no seat. */
void EXPORT(clock_follow)(uint32_t epoch, double joining_hz, double steady_hz, double now_ms) {
    prober_follow(&page_follower.probes, epoch, (probe_rate){joining_hz, steady_hz}, now_ms * NS_PER_MS);
}

/* Where clock_probe() leaves a request and clock_answer() finds a reply. */
uint8_t *EXPORT(clock_message)(void) { return probe.bytes; }

/* Returns the milliseconds until the next is due. */
double EXPORT(clock_probe)(double now_ms) {
    probe = prober_next(&page_follower.probes, now_ms * NS_PER_MS);
    return probe.wait_ns / NS_PER_MS;
}

bool EXPORT(clock_answer)(double received_ms) {
    return prober_take(&page_follower.probes, probe.bytes, PROBE_BYTES, false, received_ms * NS_PER_MS);
}

/* Follows either of those two. */
void EXPORT(clock_update)(double now_ms) { follower_take_clock(&page_follower, now_ms * NS_PER_MS); }

/* Server time, or NaN until the clock is good. */
double EXPORT(clock_frame_at)(double local_ms) {
    const clock_sync *clock = &page_follower.probes.clock;
    return clock->map_epoch ? timeline_frame_at(clock_map_server_ns(&clock->map, local_ms * NS_PER_MS)) : NAN;
}
