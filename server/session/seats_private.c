#include "server/session/seats_private.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "os/memory.h"
#include "server/session/guests.h"
#include "server/session/silence_private.h"
#include "server/session/stand_ins_private.h"
#include "server/session/transport_private.h"

/* For a speaker to make room for a segment and decode it. */
static const double LOADING_MS = 100;

void seats_count_speaker(speaker *seated, bool away) {
    struct session *self = seated->session;
    const double needs_ms = seated->report.lead_ms - seated->settings.trim_ms + seated->early_ms + LOADING_MS;
    self->speakers_needing[seated->notice_ms] -= !seated->away;
    self->present_count += seated->away - away;
    seated->away = away;
    seated->notice_ms = (int)fmin(fmax(ceil(needs_ms), 0), LOOK_AHEAD_MAX_MS);
    self->speakers_needing[seated->notice_ms] += !away;
}

static int timeline_layers(const struct session *self) {
    const timeline *line = &self->music.at.line;
    int layers = 0;
    for (int i = 0; i < line->count; i++) layers = MAX(layers, line->entries[i].song->layer_count);
    return layers;
}

/* No song that it could play has more layers than this many seats, so a join or a leave is news to no others. */
static int sharing_seats(const struct session *self) {
    const int layers = MAX(services.most_layers(), timeline_layers(self));
    return MIN(self->seat_count - self->pinned_count, layers);
}

/* Only up to the first seat that is not ready, or its share would be silent. Those beyond it double up meanwhile. */
static int count_sharers(const struct session *self) {
    const int most = self->mode == SEATS_SPREAD ? sharing_seats(self) : 0;
    int sharers = 0;
    while (sharers < most && (self->seated[sharers]->has_been_ready || self->seated[sharers]->is_silent)) sharers++;
    return sharers;
}

/* The seats that must be heard for the music to have no hole. */
static int count_needed(const struct session *self) {
    if (self->mode == SEATS_PINNED) return 0;
    return MIN(timeline_layers(self),
               self->mode == SEATS_SPREAD ? count_sharers(self) : self->seat_count - self->silent_count);
}

static seat_place place_of(const speaker *seated, int sharers) {
    if (seated->is_pinned) return (seat_place){.mode = SEATS_PINNED, .seat = 1};
    const seat_set given = stand_ins_seats_of(seated);
    const bool plays_own = !given || (seated->seat <= SONG_MAX_LAYERS && given >> (seated->seat - 1) & 1);
    const int seat = plays_own ? seated->seat : __builtin_ctzll(given) + 1;
    return (seat_place){.mode = seated->session->mode,
                        .seat = seat,
                        .sharers = seat <= sharers ? sharers : 0,
                        .covers = given ? given & ~((seat_set)1 << (seat - 1)) : 0};
}

/* Returns whether any speaker that had a place has another. */
static bool deal(struct session *self, int first_seat, int last_seat, frame_time now) {
    const int sharers = count_sharers(self);
    bool has_moved = false;
    frame_time bar = -1; /* found when first needed, and then the same for all */
    for (int seat = first_seat; seat <= last_seat; seat++) {
        speaker *seated = self->seated[seat - 1];
        seat_place place = place_of(seated, sharers);
        const seat_place *had = seated->seats.count ? &seated->seats.places[seated->seats.count - 1] : NULL;
        if (had && had->mode == place.mode && had->seat == place.seat && had->sharers == place.sharers &&
            had->covers == place.covers)
            continue;
        if (had && self->music.state != TRANSPORT_RECOVERING) {
            if (bar < 0) bar = timeline_next_bar(&self->music.at.line, transport_earliest_frame(self, now));
            place.start_frame = bar;
        }
        has_moved |= had != NULL;
        seating_move(&seated->seats, place, now - LOOK_BACK_FRAMES);
        session_report(self, SPEAKER_STATE, seated, now);
    }
    return has_moved;
}

/* Of one that has gained or lost a seat to play, or NULL. Returns whether its place has changed. */
static bool move_player(speaker *player, frame_time now) {
    if (!player || !deal(player->session, player->seat, player->seat, now)) return false;
    if (player->session->use == SEATS_IN_USE) session_report(player->session, SPEAKER_CHANGED, player, now);
    return true;
}

/* Speakers are shown which layers still wait for one. */
static void report_head_count(struct session *self, frame_time now) {
    const int sounding = self->seat_count - self->silent_count,
              layers = transport_last(&self->music)->song->layer_count;
    for (int i = 0; MIN(sounding, layers) != MIN(self->told_sounding, layers) && i < self->seat_count; i++)
        session_report(self, SPEAKER_STATE, self->seated[i], now);
    self->told_sounding = sounding;
}

/* So that the others are dealt to as if the pinned ones were not there. */
static void move_pinned_last(struct session *self, frame_time now) {
    for (int index = self->seat_count - self->pinned_count, early = 0; index < self->seat_count; index++) {
        speaker *dealt = self->seated[index];
        if (dealt->is_pinned) continue;
        while (!self->seated[early]->is_pinned) early++;
        speaker *pinned = self->seated[early];
        seats_put(pinned, index + 1);
        seats_put(dealt, early + 1);
        deal(self, dealt->seat, dealt->seat, now);
        deal(self, pinned->seat, pinned->seat, now);
        if (self->use == SEATS_IN_USE) session_report(self, SPEAKER_CHANGED, pinned, now);
        if (self->use == SEATS_IN_USE && !dealt->away) session_report(self, SPEAKER_CHANGED, dealt, now);
    }
}

void seats_deal(struct session *self, int first_seat, int last_seat, frame_time now) {
    move_pinned_last(self, now);
    speaker *before[SONG_MAX_LAYERS];
    memcpy(before, self->players, sizeof before);
    if (self->silent_count < self->seat_count) stand_ins_choose(self, count_needed(self), now);
    deal(self, first_seat, last_seat, now);
    bool has_moved = false;
    for (int i = 0; i < SONG_MAX_LAYERS; i++) {
        if (before[i] == self->players[i]) continue;
        has_moved |= move_player(before[i], now);
        has_moved |= move_player(self->players[i], now);
    }
    if (self->mode == SEATS_SPREAD) deal(self, 1, sharing_seats(self), now);
    if (has_moved) session_report(self, SESSION_SEATS, NULL, now);
    report_head_count(self, now);
}

void seats_deal_shares(struct session *self, frame_time now) { seats_deal(self, 1, 0, now); }

void seats_deal_afresh(struct session *self, frame_time now) {
    stand_ins_release(self, NULL);
    seats_deal(self, 1, self->seat_count, now);
}

void seats_put(speaker *seated, int seat) {
    seated->session->seated[seat - 1] = seated;
    seated->seat = seat;
}

void seats_add(struct session *self, speaker *newcomer, frame_time now) {
    self->seated = memory_resize(self->seated, ++self->seat_count, sizeof(speaker *));
    newcomer->session = self;
    seats_put(newcomer, self->seat_count);
    newcomer->heard_at = newcomer->sounded_at = now;
    newcomer->seats.count = newcomer->relapses = 0;
    newcomer->steady_at = 0;
    newcomer->away = true;
    silence_mark(newcomer, speaker_is_turned_off(newcomer), now);
    guests_note_seen(newcomer);
    seats_deal(self, self->seat_count, self->seat_count, now);
    session_report(self, SESSION_SEATS, NULL, now);
}

static void release(speaker *leaver, frame_time now) {
    if (leaver->session->use == SEATS_IN_USE) session_report(leaver->session, SPEAKER_LEFT, leaver, now);
    seats_count_speaker(leaver, true);
    silence_mark(leaver, false, now);
    stand_ins_release(leaver->session, leaver);
    leaver->session->pinned_count -= leaver->is_pinned;
    leaver->is_pinned = false;
    leaver->session = NULL;
    leaver->early_ms = 0;
    leaver->has_been_ready = leaver->twin = leaver->hung_up = leaver->is_held = false;
    leaver->twin_group = 0;
    guests_note_seen(leaver);
}

void seats_clear(struct session *self, frame_time now) {
    transport *music = &self->music;
    for (; self->seat_count; self->seat_count--) release(self->seated[self->seat_count - 1], now);
    /* A parked session plays only if the host has started it again. */
    const bool plays_on = music->state == TRANSPORT_PLAYING && (self->is_exhibit || self->use != SEATS_IN_USE);
    const bool ends = transport_runs(music) && !plays_on;
    self->use = SEATS_IN_USE;
    self->told_sounding = 0;
    if (ends) transport_start_afresh(music);
    session_report(self, ends ? SESSION_CHANGED : SESSION_SEATS, NULL, now);
}

void seats_remove(speaker *leaver, frame_time now) {
    struct session *self = leaver->session;
    const int seat = leaver->seat;
    speaker *last = self->seated[self->seat_count - 1], *stand_in = stand_ins_find(self, seat);
    speaker *heir = last == leaver ? NULL : stand_in ? stand_in : last;
    if (self->use == SEATS_IN_USE)
        session_notice(self, now, heir ? "%s left seat %d; %s takes it" : "%s left seat %d", leaver->name, seat,
                       heir ? heir->name : "");
    if (self->seat_count == 1) {
        seats_clear(self, now);
        return;
    }
    release(leaver, now);
    self->seat_count--;
    if (heir && heir != last) seats_put(last, heir->seat);
    if (heir) seats_put(heir, seat);
    if (heir)
        seats_deal(self, last->seat, last->seat, now);
    else
        seats_deal_shares(self, now);
    if (heir && self->use == SEATS_IN_USE) session_report(self, SPEAKER_CHANGED, heir, now);
    if (heir && heir != last && self->use == SEATS_IN_USE) session_report(self, SPEAKER_CHANGED, last, now);
    session_report(self, SESSION_SEATS, NULL, now);
}
