#include "server/carry.h"

#include <math.h>

#include "os/log.h"
#include "server/server_clock.h"

/* A speaker tries to reconnect every second or so, and then learns the clock within three. */
static const double RETURN_S = 2, LEARNING_S = 4, LONGEST_WAIT_S = 30;
/* For the network to come up after a reboot, or the boards after a power cut. */
static const double FIRST_RETURN_S = 300;

static double started_s;

void carry_await(session *self, uint32_t epoch) {
    started_s = server_clock_s();
    self->plan_epoch = epoch;
    self->carry_began_s = self->carry_deadline_s = 0;
    if (!self->seat_count || !session_is_running(self)) session_start_afresh(self);
}

/* The wait begins with the first speaker, since until then the network may not have been up. */
static void begin(session *self) {
    if (!self->carry_began_s) self->carry_began_s = server_clock_s();
}

bool carry_holds_seats(const session *self) {
    return !session_is_current(self) && !self->carry_began_s && server_clock_s() < started_s + FIRST_RETURN_S;
}

void carry_expect(session *self, uint32_t epoch) {
    begin(self);
    if (epoch == self->plan_epoch && server_clock_s() < self->carry_began_s + LONGEST_WAIT_S)
        self->carry_deadline_s = server_clock_s() + LEARNING_S;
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
    if (session_is_current(self)) return;
    int present = 0;
    for (int i = 0; i < self->seat_count; i++) present += !self->seated[i]->away;
    if (!present) return;
    begin(self);
    const double now_s = server_clock_s();
    if (now_s >= self->carry_deadline_s && (present == self->seat_count || now_s >= self->carry_began_s + RETURN_S))
        session_start_afresh(self);
}
