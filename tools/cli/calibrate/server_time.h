/* Follows the server's clock over UDP, on the loop. It takes no seat, so the WebSocket's probes are not open to it. */
#pragma once

#include <netdb.h>

#include "core/clock/clock_sync.h"

/* Tries the addresses in turn until one answers. They must outlast the probing. */
void server_time_start(const struct addrinfo *addresses, uint32_t epoch);
void server_time_stop(void);

const clock_sync *server_time_clock(void);
