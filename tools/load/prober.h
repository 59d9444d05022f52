/* A guest's clock. It has a crystal of its own, and its probes are timed as if they had crossed the simulated network:
 * each counts as sent that much earlier, and as answered that much later. True time is the server's own clock. */
#pragma once

#include "tools/load/guest.h"

void prober_init(guest *self);
void prober_follow(guest *self, uint32_t epoch, probe_rate rate);
void prober_take(guest *self, const uint8_t *bytes, size_t size, int64_t arrived_ns);
void prober_stop(guest *self);

double prober_local_ns(const guest *self, double true_ns);

/* The true time at which a message on the WebSocket would have come over that network. */
double prober_delay(guest *self, int64_t arrived_ns);

/* How far ahead of the server it would be playing now. */
double prober_error_ns(const guest *self);
