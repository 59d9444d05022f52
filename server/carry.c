#include "server/carry.h"

#include <math.h>

#include "os/log.h"
#include "server/server_clock.h"

/* A speaker tries to reconnect every second, and then learns the clock within three. */
static const double RETURN_S = 1.5, LEARNING_S = 4, LONGEST_WAIT_S = 30;

static double started_s;

void carry_await(session *self, uint32_t epoch) {
    started_s = server_clock_s();
    self->plan_epoch = epoch;
    self->carry_deadline_s = started_s + RETURN_S;
    if (!self->seat_count || !session_is_running(self)) session_start_afresh(self);
}

void carry_expect(session *self, uint32_t epoch) {
    const bool waiting = self->carry_deadline_s > server_clock_s();
    if (epoch == self->plan_epoch && !(waiting && server_clock_s() > started_s + LONGEST_WAIT_S))
        self->carry_deadline_s = fmax(self->carry_deadline_s, server_clock_s() + LEARNING_S);
}

void carry_offer(session *self, uint32_t epoch, int64_t shift_frames) {
    if (session_is_current(self) || epoch != self->plan_epoch) return;
    timeline moved = self->plan;
    timeline_shift(&moved, shift_frames);
    /* No honest shift leaves the music waiting far in the future. */
    if (moved.entries[0].start_frame > server_clock_frame() || !timeline_entry_is_valid(&moved.entries[0])) return;
    self->plan = moved;
    if (self->list.next_frame) self->list.next_frame += shift_frames;
    self->list.known_frame += shift_frames;
    self->plan_epoch = server_clock_epoch();
    session_changed(self);
    log_line("%s: took the song position back from the speakers", self->name);
}

void carry_tick(session *self) {
    if (session_is_current(self) || server_clock_s() < self->carry_deadline_s) return;
    for (int i = 0; i < self->seat_count && !session_is_current(self); i++)
        if (!self->seated[i]->away) session_start_afresh(self);
}
