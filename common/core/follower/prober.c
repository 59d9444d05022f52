#include "core/follower/prober.h"

enum {
    UDP_PATIENCE = 48, /* unanswered probes: more than a stall holds up */
    UDP_RETRY_EVERY = 32,
    /* Counted as well as timed, so that a speaker whose own timers stood still does not blame the server. */
    WEBSOCKET_PATIENCE = 2 * BURST_PROBES,
};

static const double DEAD_NS = 4e9;

void prober_init(prober *self, bool has_udp) {
    clock_sync_init(&self->clock);
    self->has_udp = has_udp;
    self->is_running = false;
}

static void start(prober *self, double now_ns) {
    self->is_running = true;
    self->udp_unanswered = self->unanswered = 0;
    self->answered_ns = now_ns;
}

bool prober_start_early(prober *self, double now_ns) {
    if (self->is_running || !clock_sync_start_early(&self->clock, now_ns)) return false;
    start(self, now_ns);
    return true;
}

void prober_follow(prober *self, uint32_t epoch, probe_rate rate, double now_ns) {
    if (!self->is_running || self->clock.has_head_start) start(self, now_ns); /* an old server ignores early probes */
    clock_sync_follow(&self->clock, epoch, rate, now_ns);
}

void prober_stop(prober *self) { self->is_running = false; }

bool prober_uses_udp(const prober *self) { return self->has_udp && self->udp_unanswered < UDP_PATIENCE; }

next_probe prober_next(prober *self, double now_ns) {
    next_probe next = {.over_udp =
                           prober_uses_udp(self) || (self->has_udp && self->udp_unanswered % UDP_RETRY_EVERY == 0)};
    self->udp_unanswered++;
    self->unanswered++;
    next.wait_ns = clock_sync_probe(&self->clock, now_ns, next.bytes);
    /* TCP repeats a lost hello or first state within a round trip if more follows it, and otherwise after 0.2 s. */
    next.over_websocket = !next.over_udp || (self->clock.has_head_start && self->clock.sequence % 2);
    return next;
}

bool prober_take(prober *self, const uint8_t *bytes, size_t size, bool by_udp, double arrived_ns) {
    if (!clock_sync_answer(&self->clock, bytes, size, arrived_ns)) return false;
    if (by_udp) self->udp_unanswered = 0;
    self->unanswered = 0;
    self->answered_ns = arrived_ns;
    return true;
}

bool prober_has_lost_server(const prober *self, double now_ns) {
    return self->unanswered > (self->has_udp ? UDP_PATIENCE : 0) + WEBSOCKET_PATIENCE &&
           now_ns - self->answered_ns > DEAD_NS;
}
