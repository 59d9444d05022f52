#include "server/session/seats_private.h"

#include <math.h>
#include <sys/param.h>

#include "os/memory.h"
#include "server/session/guests.h"
#include "server/session/transport_private.h"

/* For a speaker to make room for a segment and decode it. */
static const double LOADING_MS = 100;

void seats_count_speaker(speaker *seated, bool away) {
    struct session *self = seated->session;
    const double needs_ms = seated->report.lead_ms - seated->settings.trim_ms + LOADING_MS;
    self->speakers_needing[seated->notice_ms] -= !seated->away;
    self->present_count += seated->away - away;
    seated->away = away;
    seated->notice_ms = (int)fmin(fmax(ceil(needs_ms), 0), LOOK_AHEAD_MAX_MS);
    self->speakers_needing[seated->notice_ms] += !away;
}

/* No song that it could play has more layers than this many seats, so a join or a leave is news to no others. */
static int sharing_seats(const struct session *self) {
    const timeline *line = &self->music.at.line;
    int layers = services.most_layers();
    for (int i = 0; i < line->count; i++) layers = MAX(layers, line->entries[i].song->layer_count);
    return MIN(self->seat_count, layers);
}

/* Only up to the first seat that is not ready, or its share would be silent. Those beyond it double up meanwhile. */
static int count_sharers(const struct session *self) {
    const int most = self->mode == SEATS_SPREAD ? sharing_seats(self) : 0;
    int sharers = 0;
    while (sharers < most && self->seated[sharers]->has_been_ready) sharers++;
    return sharers;
}

void seats_deal(struct session *self, int first_seat, int last_seat, frame_time now) {
    const int sharers = count_sharers(self);
    frame_time bar = -1; /* found when first needed, and then the same for all */
    for (int seat = first_seat; seat <= last_seat; seat++) {
        speaker *seated = self->seated[seat - 1];
        seat_place place = {.mode = self->mode, .seat = seat, .sharers = seat <= sharers ? sharers : 0};
        const seat_place *had = seated->seats.count ? &seated->seats.places[seated->seats.count - 1] : NULL;
        if (had && had->mode == place.mode && had->seat == place.seat && had->sharers == place.sharers) continue;
        if (had && self->music.state != TRANSPORT_RECOVERING) {
            if (bar < 0) bar = timeline_next_bar(&self->music.at.line, transport_earliest_frame(self, now));
            place.start_frame = bar;
        }
        seated->seat = seat;
        seating_move(&seated->seats, place, now - LOOK_BACK_FRAMES);
        session_report(self, SPEAKER_STATE, seated, now);
    }
}

void seats_deal_shares(struct session *self, frame_time now) {
    if (self->mode == SEATS_SPREAD) seats_deal(self, 1, sharing_seats(self), now);
}

/* The first seats are shown which layers still wait for a speaker. */
static void report_head_count(struct session *self, frame_time now) {
    for (int i = 0; self->seat_count <= transport_last(&self->music)->song->layer_count && i < self->seat_count; i++)
        session_report(self, SPEAKER_STATE, self->seated[i], now);
    session_report(self, SESSION_SEATS, NULL, now);
}

void seats_add(struct session *self, speaker *newcomer, frame_time now) {
    self->seated = memory_resize(self->seated, self->seat_count + 1, sizeof(speaker *));
    self->seated[self->seat_count++] = newcomer;
    newcomer->session = self;
    newcomer->heard_at = now;
    newcomer->seats.count = 0;
    newcomer->away = true;
    guests_note_seen(newcomer);
    seats_deal(self, self->seat_count, self->seat_count, now);
    report_head_count(self, now);
}

static void release(speaker *leaver, frame_time now) {
    if (leaver->session->use == SEATS_IN_USE) session_report(leaver->session, SPEAKER_LEFT, leaver, now);
    seats_count_speaker(leaver, true);
    leaver->session = NULL;
    leaver->has_been_ready = leaver->twin = leaver->hung_up = leaver->is_held = false;
    guests_note_seen(leaver);
}

void seats_clear(struct session *self, frame_time now) {
    transport *music = &self->music;
    for (; self->seat_count; self->seat_count--) release(self->seated[self->seat_count - 1], now);
    /* A parked session plays only if the host has started it again. */
    const bool plays_on = music->state == TRANSPORT_PLAYING && (self->is_exhibit || self->use != SEATS_IN_USE);
    const bool ends = transport_runs(music) && !plays_on;
    self->use = SEATS_IN_USE;
    if (ends) transport_start_afresh(music);
    session_report(self, ends ? SESSION_CHANGED : SESSION_SEATS, NULL, now);
}

void seats_remove(speaker *leaver, frame_time now) {
    struct session *self = leaver->session;
    const int seat = leaver->seat;
    speaker *last = self->seated[self->seat_count - 1];
    const bool is_refilled = last != leaver;
    if (self->use == SEATS_IN_USE)
        session_notice(self, now, is_refilled ? "%s left seat %d; %s takes it" : "%s left seat %d", leaver->name, seat,
                       last->name);
    if (self->seat_count == 1) {
        seats_clear(self, now);
        return;
    }
    release(leaver, now);
    self->seated[seat - 1] = last;
    self->seat_count--;
    if (is_refilled) seats_deal(self, seat, seat, now);
    if (is_refilled && self->use == SEATS_IN_USE) session_report(self, SPEAKER_CHANGED, last, now);
    seats_deal_shares(self, now);
    report_head_count(self, now);
}
