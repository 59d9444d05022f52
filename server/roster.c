#include "server/roster.h"

#include <math.h>

#include "os/log.h"
#include "os/memory.h"
#include "server/carry.h"
#include "server/events.h"
#include "server/exhibit/listing.h"
#include "server/server_clock.h"
#include "server/speaker_socket.h"
#include "server/store.h"

/* Four reports in a row. The grace period is long enough for a restart or a reload. */
static const double QUIET_S = 4.2, GRACE_S = 10;
static const double STEADY_BUDGET_HZ = 1500, JOINING_BUDGET_HZ = 1200, SLOWEST_HZ = 1, JOINING_S = 17;

static int seat_total;
static double joining_count, joining_counted_s; /* decays as the newcomers finish */

bool roster_check_room(failure *why) {
    return seat_total < MAX_SEATS || FAIL(why, "the server has its limit of %d speakers", MAX_SEATS);
}

static double joining_now(void) { return joining_count * exp((joining_counted_s - server_clock_s()) / JOINING_S); }

probe_rate roster_probe_rate(void) {
    const probe_rate full = PROBE_RATE_FULL;
    const double steady_hz = fmin(full.steady_hz, fmax(SLOWEST_HZ, STEADY_BUDGET_HZ / fmax(1, seat_total)));
    /* Fewer than two bursts a second would not give first sound in time. */
    const double joining_hz = fmin(full.joining_hz, fmax(2 * BURST_PROBES, JOINING_BUDGET_HZ / fmax(1, joining_now())));
    return (probe_rate){fmax(joining_hz, steady_hz), steady_hz};
}

/* No song has more layers than this many seats, so a join or a leave tells a bounded number of speakers. */
static int sharing_seats(const session *group) {
    return group->seat_count < SONG_MAX_LAYERS ? group->seat_count : SONG_MAX_LAYERS;
}

/* Only up to the first seat that is not ready, or its share would be silent. Those beyond it double up meanwhile. */
static int count_sharers(const session *group) {
    int sharers = 0;
    while (group->mode == SEATS_SPREAD && sharers < sharing_seats(group) && group->seated[sharers]->has_been_ready)
        sharers++;
    return sharers;
}

/* Brings the places of a range of seats up to date. */
static void deal(session *group, int first_seat, int last_seat) {
    const int sharers = count_sharers(group);
    int64_t bar_frame = -1; /* found when first needed: it looks at every speaker */
    for (int seat = first_seat; seat <= last_seat; seat++) {
        speaker *seated = group->seated[seat - 1];
        seat_place place = {.mode = group->mode, .seat = seat, .sharers = seat <= sharers ? sharers : 0};
        const seat_place *had = seated->seats.count ? &seated->seats.places[seated->seats.count - 1] : NULL;
        if (had && had->mode == place.mode && had->seat == place.seat && had->sharers == place.sharers) continue;
        if (had && session_is_current(group)) {
            if (bar_frame < 0) bar_frame = timeline_next_bar(&group->plan, session_earliest_frame(group));
            place.start_frame = bar_frame;
        }
        seated->seat = seat;
        seating_move(&seated->seats, place, server_clock_frame() - LOOK_BACK_FRAMES);
        speaker_socket_notify(seated);
    }
}

/* The first seats are shown which layers still wait for a speaker. */
static void tell_head_count(session *group) {
    const int layer_count = session_last_entry(group)->song->layer_count;
    for (int i = 0; group->seat_count <= layer_count && i < group->seat_count; i++)
        speaker_socket_notify(group->seated[i]);
    events_session_changed(group);
    store_soon();
}

void roster_seat(session *group, speaker *newcomer) {
    group->seated = memory_resize(group->seated, group->seat_count + 1, sizeof(speaker *));
    group->seated[group->seat_count++] = newcomer;
    seat_total++;
    joining_count = joining_now() + 1;
    joining_counted_s = newcomer->heard_s = server_clock_s();
    newcomer->session = group;
    newcomer->seats.count = 0;
    newcomer->away = true;
    deal(group, group->seat_count, group->seat_count);
    if (group->seat_count == 1) session_follow_seats(group);
    tell_head_count(group);
}

void roster_unseat(speaker *leaver) {
    events_speaker(leaver, "left");
    session *group = leaver->session;
    const int seat = leaver->seat;
    speaker *last = group->seated[seat - 1] = group->seated[--group->seat_count];
    seat_total--;
    listing_release(leaver);
    leaver->session = NULL;
    leaver->has_been_ready = leaver->twin = false;
    if (last == leaver) {
        log_line("%s: %s left seat %d", group->name, leaver->name, seat);
    } else {
        log_line("%s: %s left seat %d; %s takes it", group->name, leaver->name, seat, last->name);
        deal(group, seat, seat);
        events_speaker(last, "changed");
    }
    deal(group, 1, sharing_seats(group));
    tell_head_count(group);
    if (group->seat_count) return;
    if (!group->permanent)
        session_free(group);
    else if (session_is_current(group))
        session_follow_seats(group);
    else
        session_start_afresh(group);
}

void roster_swap(speaker *self, int seat) {
    session *group = self->session;
    const int old_seat = self->seat;
    speaker *other = group->seated[old_seat - 1] = group->seated[seat - 1];
    group->seated[seat - 1] = self;
    deal(group, old_seat, old_seat);
    deal(group, seat, seat);
    deal(group, 1, sharing_seats(group));
    roster_changed(other);
}

void roster_changed(speaker *self) {
    speaker_socket_notify(self);
    events_speaker(self, "changed");
    store_soon();
}

static void dismiss(speaker *self) {
    speaker_socket_drop(self);
    roster_unseat(self);
    speaker_release(self);
}

void roster_remove(speaker *self) {
    json_object_del(self->session->members, self->identity.text);
    speaker_socket_dismiss(self);
    dismiss(self);
}

void roster_set_mode(session *group, seat_mode mode) {
    group->mode = mode;
    deal(group, 1, group->seat_count);
    store_soon();
}

void roster_heard(speaker *self) {
    self->heard_s = server_clock_s();
    if (!self->away) return;
    self->away = false;
    log_line("%s: %s is in seat %d", self->session->name, self->name, self->seat);
    events_speaker(self, "joined");
}

void roster_ready(speaker *self) {
    events_speaker(self, "ready");
    if (self->has_been_ready) return;
    self->has_been_ready = true;
    deal(self->session, 1, sharing_seats(self->session));
}

void roster_lost(speaker *self, const char *cause) {
    if (self->away) return;
    log_line("%s: %s %s; seat %d is kept for %.0f s", self->session->name, self->name, cause, self->seat, GRACE_S);
    self->away = true;
    self->heard_s = server_clock_s();
    events_speaker(self, "away");
}

void roster_tick(session *group) {
    const double now_s = server_clock_s();
    /* From the back, so that whoever moves up has been looked at. */
    for (int i = group->seat_count - 1; i >= 0; i--) {
        speaker *seated = group->seated[i];
        if (carry_holds_seats(group)) seated->heard_s = now_s;
        if (now_s - seated->heard_s > QUIET_S) roster_lost(seated, "has gone quiet");
        if (seated->away && now_s - seated->heard_s >= GRACE_S) dismiss(seated);
    }
}
