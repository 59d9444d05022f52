#include "tools/load/prober.h"

#include "net/loop.h"
#include "os/monotonic.h"

static const double CRYSTAL_PPM = 50;
static const double RETRANSMISSION_S = 0.2; /* Linux's shortest */

void prober_init(guest *self) {
    self->random = random_from_seed(self->number);
    self->air = (sim_link){.model = self->all->network, .random = &self->random};
    self->air.stall_end_s = (double)monotonic_ns() / 1e9;
    self->crystal = 1 + random_within(&self->random, CRYSTAL_PPM) / 1e6;
    self->datagrams.descriptor = -1;
    clock_sync_init(&self->clock);
    loop_timer_init(&self->probe_timer, self);
}

double prober_local_ns(const guest *self, double true_ns) { return true_ns * self->crystal; }

double prober_delay(guest *self, int64_t arrived_ns) {
    const double carried_s = link_carry_down(&self->air, (double)arrived_ns / 1e9, 0);
    return isnan(carried_s) ? (double)arrived_ns + RETRANSMISSION_S * 1e9 : carried_s * 1e9;
}

double prober_error_ns(const guest *self) {
    const double now_ns = (double)monotonic_ns();
    return clock_map_server_ns(&self->builder.shown.clock, prober_local_ns(self, now_ns)) - now_ns;
}

void prober_take(guest *self, const uint8_t *bytes, size_t size, int64_t arrived_ns) {
    const double carried_s = link_carry_down(&self->air, (double)arrived_ns / 1e9, 0);
    const double fitted_ns = self->clock.fit.map.local_ns;
    if (!isnan(carried_s)) clock_sync_answer(&self->clock, bytes, size, prober_local_ns(self, carried_s * 1e9));
    if (self->clock.fit.map.local_ns != fitted_ns) guest_update(self);
}

static void on_due(uv_timer_t *timer) {
    guest *self = timer->data;
    const bool over_udp = !self->all->are_phones;
    uint8_t request[PROBE_BYTES];
    /* As tutti-speaker does, it reads its answers when it sends the next probe. */
    for (stamped_datagram answer; over_udp && stamped_receive(&self->datagrams, &answer, 0);)
        prober_take(self, answer.bytes, answer.size, answer.arrived_ns);
    const double now_s = (double)monotonic_ns() / 1e9, way_s = link_carry_up(&self->air, now_s, 0) - now_s;
    const double sent_ns = prober_local_ns(self, (isnan(way_s) ? now_s : now_s - way_s) * 1e9);
    const double wait_ns = clock_sync_probe(&self->clock, sent_ns, request);
    if (!isnan(way_s) && over_udp) send(self->datagrams.descriptor, request, sizeof request, 0);
    if (!isnan(way_s) && !over_udp) channel_send(self->socket, false, request, sizeof request);
    self->tally.probes++;
    uv_timer_start(timer, on_due, (uint64_t)fmax(1, round(wait_ns / 1e6)), 0);
}

void prober_follow(guest *self, uint32_t epoch, probe_rate rate) {
    clock_sync_follow(&self->clock, epoch, rate, prober_local_ns(self, (double)monotonic_ns()));
    if (!self->all->are_phones && self->datagrams.descriptor < 0)
        self->datagrams = channel_socket(&self->ends, SOCK_DGRAM);
    if (!uv_is_active((uv_handle_t *)&self->probe_timer)) uv_timer_start(&self->probe_timer, on_due, 0, 0);
}

void prober_stop(guest *self) { uv_timer_stop(&self->probe_timer); }
