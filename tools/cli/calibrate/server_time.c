#include "tools/cli/calibrate/server_time.h"

#include <math.h>
#include <unistd.h>

#include "net/loop.h"
#include "net/stamped.h"
#include "os/monotonic.h"

enum { PROBES_TO_AN_ADDRESS = 200, MAX_READS = 256 };

static clock_sync server_clock;
static const struct addrinfo *first_address, *next_address;
static stamped_socket datagrams = {.descriptor = -1};
static uv_timer_t timer;
static unsigned sent;
static bool answered;

const clock_sync *server_time_clock(void) { return &server_clock; }

static void close_socket(void) {
    if (datagrams.descriptor >= 0) close(datagrams.descriptor);
    datagrams.descriptor = -1;
}

static void try_next_address(void) {
    const struct addrinfo *to = next_address ? next_address : first_address;
    next_address = to->ai_next;
    close_socket();
    if (!stamped_open(&datagrams, to->ai_family) || connect(datagrams.descriptor, to->ai_addr, to->ai_addrlen) != 0)
        close_socket();
}

static void on_due(uv_timer_t *unused) {
    (void)unused;
    stamped_datagram reply;
    for (int reads = 0; reads < MAX_READS && stamped_receive(&datagrams, &reply, MSG_DONTWAIT); reads++)
        answered |= clock_sync_answer(&server_clock, reply.bytes, reply.size, (double)reply.arrived_ns);
    if (!answered && sent++ % PROBES_TO_AN_ADDRESS == 0) try_next_address();
    uint8_t request[PROBE_BYTES];
    const double wait_ns = clock_sync_probe(&server_clock, (double)monotonic_ns(), request);
    send(datagrams.descriptor, request, sizeof request, MSG_DONTWAIT);
    uv_timer_start(&timer, on_due, (uint64_t)fmax(1, round(wait_ns / 1e6)), 0);
}

void server_time_start(const struct addrinfo *addresses, uint32_t epoch) {
    first_address = addresses;
    clock_sync_init(&server_clock);
    clock_sync_follow(&server_clock, epoch, PROBE_RATE_FULL, (double)monotonic_ns());
    loop_timer_init(&timer, NULL);
    uv_timer_start(&timer, on_due, 0, 0);
}

void server_time_stop(void) {
    uv_timer_stop(&timer);
    close_socket();
}
