/* Keeps a clock in step with the server's. Probes go over UDP, which has no queue of lost packets to wait behind, or
 * over the WebSocket where there is no UDP or it does not get through. Times are local. */
#pragma once

#include "core/clock/clock_sync.h"

typedef struct {
    clock_sync clock;
    bool has_udp, is_running;
    unsigned udp_unanswered, unanswered;
    double answered_ns;
} prober;

/* A probe to send at once, either way or both. */
typedef struct {
    uint8_t bytes[PROBE_BYTES];
    bool over_udp, over_websocket;
    double wait_ns; /* until the next */
} next_probe;

void prober_init(prober *self, bool has_udp);

/* As soon as something answers at an address, so that the clock is set while the speaker joins. False if it is running
 * already, or has known a server. */
bool prober_start_early(prober *self, double now_ns);

void prober_follow(prober *self, uint32_t epoch, probe_rate rate, double now_ns);

void prober_stop(prober *self);

next_probe prober_next(prober *self, double now_ns);

/* False if it answers none of our probes. */
bool prober_take(prober *self, const uint8_t *bytes, size_t size, bool by_udp, double arrived_ns);

bool prober_uses_udp(const prober *self);

/* Answers are the only sure sign that a connection is alive. */
bool prober_has_lost_server(const prober *self, double now_ns);
