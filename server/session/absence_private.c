#include "server/session/absence_private.h"

#include <sys/param.h>

#include "server/session/guests.h"
#include "server/session/seats_private.h"

enum {
    GRACE_S = 10,                 /* long enough for a restart or a reload */
    MOST_LEAVERS_IN_A_TICK = 500, /* so that a crowd's going does not hold up the loop */
};
static const double QUIET_REPORTS = 4.2;
/* Devices find a network that has come back at very different speeds. Once most have, the rest are soon given up. */
static const frame_time FIRST_BACK_HOLD = SECONDS(300), MOST_BACK_HOLD = SECONDS(20), FOR_EVER = INT64_MAX;

void absence_begin(speaker *seated, bool hung_up, frame_time now) {
    if (seated->away) return;
    seats_count_speaker(seated, true);
    seated->hung_up = hung_up;
    seated->heard_at = now;
    session_notice(seated->session, now, "%s has %s; seat %d is kept for %d s", seated->name,
                   hung_up ? "disconnected" : "gone quiet", seated->seat, GRACE_S);
    session_report(seated->session, SPEAKER_AWAY, seated, now);
}

void absence_note_arrival(struct session *self, const speaker_hello *hello, frame_time now) {
    const speaker *known = guests_find(&hello->identity);
    const bool has_played_on = hello->playing_epoch && known && known->session == self;
    /* A proxy that restarts closes every connection, so even those that hung up may be playing on. */
    if (self->use == PARKED_LEFT && !has_played_on) seats_clear(self, now);
    if (self->use != SEATS_IN_USE) {
        for (int i = 0; i < self->seat_count; i++) self->seated[i]->is_held = true;
        self->hold_until = self->use == PARKED_LEFT ? now + MOST_BACK_HOLD : FOR_EVER;
        self->use = SEATS_IN_USE;
        if (self->music.state == TRANSPORT_UNHEARD) self->music.state = TRANSPORT_PLAYING;
        session_report(self, SESSION_SEATS, NULL, now);
    }
    /* The network works. If this one has not been playing, there is little sign that the others are. */
    if (self->hold_until == FOR_EVER) self->hold_until = now + (has_played_on ? FIRST_BACK_HOLD : SECONDS(GRACE_S));
    if (has_played_on && !known->hung_up && known->is_held) self->hold_until = now + FIRST_BACK_HOLD;
}

static void park(struct session *self, seats_use use, frame_time now) {
    session_notice(self, now, use == PARKED_LEFT ? "every speaker has left" : "no speaker answers; all seats are held");
    for (int i = 0; i < self->seat_count; i++) session_report(self, SPEAKER_LEFT, self->seated[i], now);
    self->use = use;
    self->parked_at = now;
    if (self->music.state == TRANSPORT_PLAYING && !self->is_exhibit) self->music.state = TRANSPORT_UNHEARD;
    session_report(self, SESSION_SEATS, NULL, now);
}

static void hold_seats(struct session *self, frame_time now) {
    for (int i = 0; i < self->seat_count; i++)
        self->seated[i]->is_held = self->seated[i]->away && !self->seated[i]->hung_up;
    if (self->hold_until != FOR_EVER) session_notice(self, now, "most speakers are cut off; their seats are held");
    self->hold_until = FOR_EVER;
}

void absence_tick(struct session *self, frame_time now) {
    if (self->use != SEATS_IN_USE || !self->seat_count) return;
    int quiet = 0, newly_quiet = 0, in_grace = 0, leavers = 0;
    for (int i = 0; i < self->seat_count; i++) {
        speaker *seated = self->seated[i];
        if (now - seated->heard_at > speaker_time_of_reports(seated, QUIET_REPORTS)) absence_begin(seated, false, now);
        quiet += seated->away && !seated->hung_up;
        newly_quiet += seated->away && !seated->hung_up && !seated->is_held;
        in_grace += now < seated->heard_at + SECONDS(GRACE_S);
    }
    if (quiet < 2 || 2 * quiet <= self->seat_count)
        self->hold_until = MIN(self->hold_until, now + MOST_BACK_HOLD);
    else if (newly_quiet)
        hold_seats(self, now);
    if (!self->present_count && !in_grace)
        park(self, 2 * quiet >= self->seat_count ? PARKED_CUT_OFF : PARKED_LEFT, now);
    /* From the back, so that whoever moves up has been looked at. */
    for (int i = self->seat_count - 1; self->present_count && i >= 0 && leavers < MOST_LEAVERS_IN_A_TICK; i--) {
        speaker *seated = self->seated[i];
        if (!seated->away || now < (seated->is_held ? self->hold_until : seated->heard_at + SECONDS(GRACE_S))) continue;
        seats_remove(seated, now);
        leavers++;
    }
}
