#include "server/server_clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/music/timeline.h"
#include "os/monotonic.h"

static uint32_t epoch;
static stamped_socket probes;
static pthread_t thread;
static atomic_bool stopping;

uint32_t server_clock_epoch(void) { return epoch; }

int64_t server_clock_frame(void) { return (int64_t)timeline_frame_at((double)monotonic_ns()); }

double server_clock_s(void) { return (double)monotonic_ns() / 1e9; }

bool server_clock_answer(uint8_t *message, size_t size, int64_t arrived_ns) {
    return probe_is_request(message, size) && probe_answer(message, epoch, arrived_ns, monotonic_ns());
}

static void *serve(void *unused) {
    stamped_datagram datagram;
    while (!atomic_load(&stopping))
        if (stamped_receive(&probes, &datagram, 0) &&
            server_clock_answer(datagram.bytes, datagram.size, datagram.arrived_ns))
            stamped_reply(&probes, &datagram);
    return unused;
}

void server_clock_start(stamped_socket socket) {
    epoch = 1 + arc4random_uniform(INT32_MAX - 1);
    probes = socket;
    if (pthread_create(&thread, NULL, serve, NULL) != 0) abort();
}

void server_clock_stop(void) {
    atomic_store(&stopping, true);
    shutdown(probes.descriptor, SHUT_RD); /* wakes the thread, even on a socket that is not connected */
    pthread_join(thread, NULL);
    close(probes.descriptor);
}
