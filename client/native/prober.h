/* Sends the clock's probes: over UDP, which has no queue of lost packets to wait behind, or over the WebSocket
 * where a proxy or a firewall lets no UDP through. */
#pragma once

#include <netdb.h>

#include "core/clock/clock_sync.h"

/* `answered` is called after each batch of answers. */
void prober_init(void (*answered)(void));

/* Starts, if need be, on the link's address. */
void prober_follow(uint32_t epoch, probe_rate rate);

void prober_stop(void);

/* For what comes over the WebSocket. */
void prober_take(const uint8_t *bytes, size_t size, double arrived_ns);

const clock_sync *prober_clock(void);

/* As soon as something answers at an address, so that the clock is set while the speaker joins. */
void prober_start_early(const struct addrinfo *to);
