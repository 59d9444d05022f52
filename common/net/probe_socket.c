#include "net/probe_socket.h"

#include <math.h>
#include <unistd.h>

#include "net/loop.h"
#include "os/monotonic.h"

enum { MAX_READS = 256 }; /* in one turn, so that a flood cannot hold the loop */

void probe_socket_init(probe_socket *self, prober *probes, void (*sent)(const next_probe *probe)) {
    *self = (probe_socket){.probes = probes, .sent = sent, .datagrams.descriptor = -1};
    loop_timer_init(&self->timer, self);
}

/* Answers carry their time of arrival, so they wait for the next probe instead of waking the thread again. */
static void on_due(uv_timer_t *timer) {
    probe_socket *self = timer->data;
    stamped_datagram answer;
    for (int reads = 0; reads < MAX_READS && stamped_receive(&self->datagrams, &answer, MSG_DONTWAIT); reads++)
        prober_take(self->probes, answer.bytes, answer.size, true, (double)answer.arrived_ns);
    const next_probe probe = prober_next(self->probes, (double)monotonic_ns());
    if (probe.over_udp) send(self->datagrams.descriptor, probe.bytes, sizeof probe.bytes, MSG_DONTWAIT);
    uv_timer_start(timer, on_due, (uint64_t)fmax(1, round(probe.wait_ns / 1e6)), 0);
    self->sent(&probe);
}

/* A socket that cannot be had is one on which nothing answers. */
void probe_socket_start(probe_socket *self, const struct addrinfo *to) {
    if (uv_is_active((uv_handle_t *)&self->timer)) return;
    if (stamped_open(&self->datagrams, to->ai_family))
        (void)!connect(self->datagrams.descriptor, to->ai_addr, to->ai_addrlen);
    uv_timer_start(&self->timer, on_due, 0, 0);
}

void probe_socket_stop(probe_socket *self) {
    uv_timer_stop(&self->timer);
    if (self->datagrams.descriptor >= 0) close(self->datagrams.descriptor);
    self->datagrams.descriptor = -1;
}
