#include "server/speakers/server_clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/music/timeline.h"
#include "os/monotonic.h"

static const int64_t SHORTEST_SLEEP_NS = 100000000;

static atomic_uint epoch;
static _Atomic int64_t lag_ns, looked_ns;
static stamped_socket probes;
static pthread_t thread;
static atomic_bool stopping;

uint32_t server_clock_epoch(void) { return epoch; }

int64_t server_clock_frame(void) { return (int64_t)timeline_frame_at((double)monotonic_ns()); }

/* NTP may slew the other clock by up to a tenth. */
static bool has_slept(monotonic_lag lag, int64_t now_ns) {
    return lag.least_ns > lag_ns + SHORTEST_SLEEP_NS + (now_ns - looked_ns) / 8;
}

bool server_clock_renew_after_sleep(void) {
    const monotonic_lag lag = monotonic_read_lag();
    const bool renews = !epoch || has_slept(lag, monotonic_ns());
    if (renews) epoch = 1 + arc4random_uniform(INT32_MAX - 1);
    lag_ns = lag.most_ns;
    looked_ns = monotonic_ns();
    return renews;
}

bool server_clock_answer(uint8_t *message, size_t size, int64_t arrived_ns) {
    return probe_is_request(message, size) && !has_slept(monotonic_read_lag(), arrived_ns) &&
           probe_answer(message, epoch, arrived_ns, monotonic_ns());
}

/* A flooder keeps its slot, since it is never rested. Another sender that falls on that slot goes uncounted. */
static bool is_within_limit(const stamped_datagram *datagram) {
    static struct {
        uint64_t sender;
        allowance probes;
    } slots[4096];
    uint64_t sender = UINT64_C(14695981039346656037); /* FNV-1a, of the address and the port */
    for (socklen_t i = 0; i < datagram->sender_size; i++)
        sender = (sender ^ ((const uint8_t *)&datagram->sender)[i]) * UINT64_C(1099511628211);
    const size_t slot = (sender ^ sender >> 32) % (sizeof slots / sizeof *slots);
    const bool has_room = allowance_has_room(&slots[slot].probes, PROBE_LIMIT, (double)datagram->arrived_ns / 1e9);
    if (slots[slot].sender != sender && slots[slot].probes.used > 0) return true;
    slots[slot].sender = sender;
    slots[slot].probes.used += has_room;
    return has_room;
}

static void *serve(void *unused) {
    stamped_datagram datagram;
    while (!atomic_load(&stopping))
        if (stamped_receive(&probes, &datagram, 0) && is_within_limit(&datagram) &&
            server_clock_answer(datagram.bytes, datagram.size, datagram.arrived_ns))
            stamped_reply(&probes, &datagram);
    return unused;
}

void server_clock_start(stamped_socket socket) {
    server_clock_renew_after_sleep();
    probes = socket;
    if (pthread_create(&thread, NULL, serve, NULL) != 0) abort();
}

void server_clock_stop(void) {
    atomic_store(&stopping, true);
    shutdown(probes.descriptor, SHUT_RD); /* wakes the thread, even on a socket that is not connected */
    pthread_join(thread, NULL);
    close(probes.descriptor);
}
