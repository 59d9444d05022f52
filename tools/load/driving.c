#include "tools/load/driving.h"

#include "core/race/messages.h"
#include "os/monotonic.h"

enum { HELD_STEPS = RACE_STEP_HZ * 3 / 4 /* of each second */, LATE_MS = 100 };

static void on_throttle_due(uv_timer_t *timer) {
    guest *self = timer->data;
    uint8_t message[RACE_MAX_MESSAGE_BYTES];
    const int32_t step = heat_step_at(&self->heat, timeline_frame_at((double)monotonic_ns()));
    const heat_throttle throttle = {self->heat.number, __builtin_ctz(self->role.cars), step,
                                    (step + self->number) % RACE_STEP_HZ < HELD_STEPS};
    if (self->socket) channel_send(self->socket, false, message, race_write_throttle(message, throttle));
}

bool driving_take(guest *self, const uint8_t *message, size_t size, int64_t arrived_ns) {
    if (size && *message == RACE_MESSAGE_SNAPSHOT) {
        if (!uv_is_active((uv_handle_t *)&self->throttle_timer)) return true;
        self->tally.snapshots++;
        self->tally.late_snapshots += self->snapshot_ns && arrived_ns - self->snapshot_ns > LATE_MS * INT64_C(1000000);
        self->snapshot_ns = arrived_ns;
        return true;
    }
    if (!size || *message != RACE_MESSAGE_SETUP || !race_read_setup(message, size, &self->heat, &self->role))
        return false;
    self->snapshot_ns = 0;
    if (self->role.cars && race_phase_is_live((race_phase)self->heat.phase))
        uv_timer_start(&self->throttle_timer, on_throttle_due, HEAT_TRAFFIC_MS, HEAT_TRAFFIC_MS);
    else
        uv_timer_stop(&self->throttle_timer);
    return true;
}
