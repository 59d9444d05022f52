#include "client/native/prober.h"

#include <math.h>
#include <unistd.h>

#include "client/native/link.h"
#include "net/stamped.h"
#include "os/monotonic.h"

enum {
    UDP_PATIENCE = 48, /* unanswered probes: more than a stall holds up */
    UDP_RETRY_EVERY = 32,
    MAX_READS = 256, /* in one turn, so that a flood cannot hold the loop */
};

static const double DEAD_NS = 4e9;

static clock_sync server_clock;
static void (*on_answers)(void);
static stamped_socket datagrams = {.descriptor = -1};
static uv_timer_t timer;
static bool running, has_udp;
static unsigned udp_unanswered, unanswered;
static double answered_ns;

const clock_sync *prober_clock(void) { return &server_clock; }

void prober_init(void (*answered)(void)) {
    on_answers = answered;
    clock_sync_init(&server_clock);
    loop_timer_init(&timer, NULL);
}

static bool take(const uint8_t *bytes, size_t size, double arrived_ns) {
    if (!clock_sync_answer(&server_clock, bytes, size, arrived_ns)) return false;
    unanswered = 0;
    answered_ns = arrived_ns;
    return true;
}

void prober_take(const uint8_t *bytes, size_t size, double arrived_ns) {
    if (take(bytes, size, arrived_ns)) on_answers();
}

/* Answers carry their time of arrival, so they wait for the next probe instead of waking the thread again. */
static void read_datagrams(void) {
    stamped_datagram datagram;
    for (int reads = 0; reads < MAX_READS && stamped_receive(&datagrams, &datagram, MSG_DONTWAIT); reads++)
        if (take(datagram.bytes, datagram.size, (double)datagram.arrived_ns)) udp_unanswered = 0;
}

static void on_due(uv_timer_t *unused) {
    (void)unused;
    uint8_t request[PROBE_BYTES];
    read_datagrams();
    const bool over_udp = udp_unanswered < UDP_PATIENCE || udp_unanswered % UDP_RETRY_EVERY == 0;
    udp_unanswered++;
    const double now_ns = (double)monotonic_ns(), wait_ns = clock_sync_probe(&server_clock, now_ns, request);
    if (over_udp) send(datagrams.descriptor, request, sizeof request, MSG_DONTWAIT);
    /* TCP repeats a lost hello or first state within a round trip if more follows it, and otherwise after 0.2 s. */
    if (server_clock.has_head_start ? server_clock.sequence % 2 : !over_udp) link_send_probe(request);
    uv_timer_start(&timer, on_due, (uint64_t)fmax(1, round(wait_ns / 1e6)), 0);
    on_answers();
    if (++unanswered > UDP_PATIENCE + BURST_PROBES && now_ns - answered_ns > DEAD_NS)
        link_drop("it has stopped answering");
}

static void start(const struct addrinfo *to) {
    has_udp =
        stamped_open(&datagrams, to->ai_family) && connect(datagrams.descriptor, to->ai_addr, to->ai_addrlen) == 0;
    running = true;
    uv_timer_start(&timer, on_due, 0, 0);
}

static void expect_answers(void) {
    udp_unanswered = has_udp ? 0 : UDP_PATIENCE;
    unanswered = 0;
    answered_ns = (double)monotonic_ns();
}

void prober_start_early(const struct addrinfo *to) {
    if (running || !clock_sync_start_early(&server_clock, (double)monotonic_ns())) return;
    start(to);
    expect_answers();
}

void prober_follow(uint32_t epoch, probe_rate rate) {
    dial_request route;
    const bool is_first = !running || server_clock.has_head_start; /* an old server ignores early probes */
    clock_sync_follow(&server_clock, epoch, rate, (double)monotonic_ns());
    if (!running && link_route(&route)) start(route.numeric);
    if (is_first) expect_answers();
}

void prober_stop(void) {
    uv_timer_stop(&timer);
    if (datagrams.descriptor >= 0) close(datagrams.descriptor);
    datagrams.descriptor = -1;
    running = false;
}
