#include "server/roster.h"

#include <sys/param.h>

#include "os/log.h"
#include "os/memory.h"
#include "server/carry.h"
#include "server/events.h"
#include "server/exhibit/listing.h"
#include "server/library.h"
#include "server/pace.h"
#include "server/server_clock.h"
#include "server/speaker_socket.h"
#include "server/store.h"

/* The grace period is long enough for a restart or a reload. */
static const double QUIET_REPORTS = 4.2, GRACE_S = 10;
enum { MOST_LEAVERS_IN_A_TICK = 500 }; /* so that a crowd's going does not hold up the loop */

int roster_seat_total(void) {
    int total = 0;
    for (int i = 0; i < session_count(); i++) total += session_at(i)->seat_count;
    return total;
}

bool roster_check_room(failure *why) {
    return roster_seat_total() < door_seat_limit() ||
           FAIL(why, "the server has its limit of %d speakers", door_seat_limit());
}

/* No song that it could play has more layers than this many seats, so a join or a leave is news to no others. */
static int sharing_seats(const session *group) {
    int layers = 0;
    for (int i = 0; i < library_count(); i++) layers = MAX(layers, library_at(i)->packed->shape.layer_count);
    for (int i = 0; i < group->plan.count; i++) layers = MAX(layers, group->plan.entries[i].song->layer_count);
    return MIN(group->seat_count, layers);
}

/* Only up to the first seat that is not ready, or its share would be silent. Those beyond it double up meanwhile. */
static int count_sharers(const session *group) {
    const int most = group->mode == SEATS_SPREAD ? sharing_seats(group) : 0;
    int sharers = 0;
    while (sharers < most && group->seated[sharers]->has_been_ready) sharers++;
    return sharers;
}

/* Brings the places of a range of seats up to date. */
static void deal(session *group, int first_seat, int last_seat) {
    const int sharers = count_sharers(group);
    int64_t bar_frame = -1; /* found when first needed, and then the same for all */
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
    pace_note_newcomer();
    newcomer->heard_s = server_clock_s();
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
    leaver->away = true;
    look_ahead_count(&group->notice, leaver);
    door_count_seat(&leaver->origin, NULL);
    listing_release(leaver);
    leaver->session = NULL;
    leaver->has_been_ready = leaver->twin = leaver->has_shift = false;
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
    look_ahead_count(&self->session->notice, self);
    speaker_socket_notify(self);
    events_speaker(self, "changed");
    store_soon();
}

static void dismiss(speaker *self) {
    speaker_socket_drop(self);
    roster_unseat(self);
    speaker_release(self);
}

void roster_make_way(void) {
    speaker *last = NULL;
    for (int i = 0; i < session_count(); i++) {
        int seat = session_at(i)->seat_count;
        while (seat && session_at(i)->seated[seat - 1]->listed) seat--;
        if (seat > (last ? last->seat : 0)) last = session_at(i)->seated[seat - 1];
    }
    if (last) dismiss(last);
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
    look_ahead_count(&self->session->notice, self);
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
    look_ahead_count(&self->session->notice, self);
    self->heard_s = server_clock_s();
    events_speaker(self, "away");
}

void roster_tick(session *group) {
    const double now_s = server_clock_s();
    int leavers = 0;
    deal(group, 1, sharing_seats(group)); /* the library may have gained a song with more layers */
    /* From the back, so that whoever moves up has been looked at. */
    for (int i = group->seat_count - 1; i >= 0; i--) {
        speaker *seated = group->seated[i];
        if (carry_holds_seats(group)) seated->heard_s = now_s;
        if (now_s - seated->heard_s > pace_reports_s(seated, QUIET_REPORTS)) roster_lost(seated, "has gone quiet");
        if (seated->away && now_s - seated->heard_s >= GRACE_S && leavers++ < MOST_LEAVERS_IN_A_TICK) dismiss(seated);
    }
}
