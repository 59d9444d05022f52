#include "tools/cli/calibrate/server_time.h"

#include "net/probe_socket.h"
#include "os/monotonic.h"

static prober probes;
static probe_socket udp;
static const struct addrinfo *first_address, *next_address;
static uint32_t followed_epoch;

const clock_sync *server_time_clock(void) { return &probes.clock; }

static void try_next_address(void) {
    const struct addrinfo *to = next_address ? next_address : first_address;
    next_address = to->ai_next;
    probe_socket_stop(&udp);
    prober_stop(&probes);
    prober_follow(&probes, followed_epoch, PROBE_RATE_FULL, (double)monotonic_ns());
    probe_socket_start(&udp, to);
}

static void on_sent(const next_probe *probe) {
    if (!probe->over_udp) try_next_address();
}

void server_time_start(const struct addrinfo *addresses, uint32_t epoch) {
    first_address = addresses;
    followed_epoch = epoch;
    prober_init(&probes, true);
    probe_socket_init(&udp, &probes, on_sent);
    try_next_address();
}

void server_time_stop(void) { probe_socket_stop(&udp); }
