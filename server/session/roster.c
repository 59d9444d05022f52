#include "server/session/roster.h"

#include <string.h>

#include "os/text.h"
#include "server/session/absence_private.h"
#include "server/session/guests.h"
#include "server/session/position_recovery.h"
#include "server/session/seats_private.h"
#include "server/session/silence_private.h"
#include "server/session/stand_ins_private.h"
#include "server/session/transport_private.h"

enum { MOST_REMOVED = 1000 };

int roster_count(const struct session *self) { return self->use == SEATS_IN_USE ? self->seat_count : 0; }

int roster_count_sounding(const struct session *self) {
    return self->use == SEATS_IN_USE ? self->seat_count - self->silent_count : 0;
}

speaker *roster_at(const struct session *self, int index) { return self->seated[index]; }

speaker *roster_find(const struct session *self, const hash *identity) {
    speaker *found = guests_find(identity);
    return found && found->session == self && self->use != PARKED_LEFT ? found : NULL;
}

speaker *roster_join(struct session *self, const speaker_hello *hello, bool *had_seat, frame_time now) {
    absence_note_arrival(self, hello, now);
    speaker *joiner = guests_find(&hello->identity);
    *had_seat = joiner && joiner->session == self;
    if (!*had_seat && joiner && joiner->session) seats_remove(joiner, now);
    joiner = guests_find_or_make(&hello->identity);
    guests_drop_room_settings(joiner);
    text_copy_name(joiner->own_name, sizeof joiner->own_name, hello->name);
    if (!joiner->renamed && !joiner->listed) memcpy(joiner->name, joiner->own_name, sizeof joiner->name);
    memcpy(joiner->version, hello->version, sizeof joiner->version);
    joiner->is_phone = hello->is_phone;
    joiner->report = (speaker_report){0};
    joiner->greeted_at = joiner->frames_moved_at = now;
    json_object_del(self->removed, hello->identity.text);
    guests_enter(joiner, self->name);
    if (!*had_seat) seats_add(self, joiner, now);
    seats_count_speaker(joiner, joiner->away);
    return joiner;
}

void roster_welcome(speaker *joiner, const speaker_hello *hello, bool had_seat, frame_time now) {
    position_recovery_greet(joiner, had_seat, hello->playing_epoch, now);
    roster_heard(joiner, now);
    session_report(joiner->session, SPEAKER_STATE, joiner, now);
}

void roster_heard(speaker *self, frame_time now) {
    struct session *session = self->session;
    self->heard_at = now;
    if (!self->away) return;
    seats_count_speaker(self, false);
    self->is_held = self->hung_up = false;
    session_notice(session, now, "%s is in seat %d", self->name, self->seat);
    if (session->present_count == 1) transport_settle(session, now);
    session_report(session, SPEAKER_JOINED, self, now);
}

void roster_take_report(speaker *self, const speaker_report *report, frame_time now) {
    const bool becomes_ready = report->ready && !self->report.ready;
    if (report->frames != self->report.frames) self->frames_moved_at = now;
    self->report = *report;
    seats_count_speaker(self, self->away);
    if (!becomes_ready) return;
    session_report(self->session, SPEAKER_READY, self, now);
    self->has_been_ready = true;
    seats_deal_shares(self->session, now); /* the others can now hand it their layers without a gap */
}

void roster_hung_up(speaker *self, frame_time now) { absence_begin(self, true, now); }

bool roster_change(speaker *self, const json_t *changes, bool by_host, frame_time now, failure *why) {
    char listed_name[sizeof self->name];
    memcpy(listed_name, self->name, sizeof listed_name);
    if (!guests_change(self, changes, by_host ? self->session->name : NULL, by_host && !self->session->is_room, why))
        return false;
    if (self->listed) memcpy(self->name, listed_name, sizeof listed_name); /* the config's outranks the guest's */
    seats_count_speaker(self, self->away);
    session_report(self->session, SPEAKER_CHANGED, self, now);
    return true;
}

void roster_set_listed(speaker *self, int number, const char *name) {
    self->listed = number;
    if (name || (!self->renamed && *self->own_name))
        text_copy_name(self->name, sizeof self->name, name ? name : self->own_name);
}

void roster_set_early(speaker *self, double early_ms) {
    self->early_ms = early_ms;
    seats_count_speaker(self, self->away);
}

void roster_set_pinned(speaker *self, bool is_pinned, frame_time now) {
    if (is_pinned == self->is_pinned) return;
    self->is_pinned = is_pinned;
    self->session->pinned_count += is_pinned ? 1 : -1;
    silence_mark(self, is_pinned, now);
    stand_ins_release(self->session, self);
    if (!self->has_been_ready) self->seats.count = 0; /* so that a newcomer never begins with its seat's layer */
    seats_deal(self->session, self->seat, self->seat, now);
}

void roster_swap(speaker *self, int seat, frame_time now) {
    struct session *session = self->session;
    speaker *other = session->seated[seat - 1];
    seats_put(other, self->seat);
    seats_put(self, seat);
    seats_deal_afresh(session, now);
    session_report(session, SPEAKER_CHANGED, other, now);
    session_report(session, SESSION_SET, NULL, now);
}

void roster_identify(speaker *self, frame_time frame, frame_time now) {
    self->identify_at = frame;
    session_report(self->session, SPEAKER_STATE, self, now);
}

void roster_remove(speaker *self, bool for_good, frame_time now) {
    struct session *session = self->session;
    if (for_good) json_object_del(session->members, self->identity.text);
    if (for_good && json_object_size(session->removed) >= MOST_REMOVED)
        json_object_del(session->removed, json_object_iter_key(json_object_iter(session->removed)));
    if (for_good) json_object_set_new(session->removed, self->identity.text, json_true());
    seats_remove(self, now);
    if (for_good) session_report(session, SESSION_SET, NULL, now);
}

bool roster_has_removed(const struct session *self, const hash *identity) {
    return json_object_get(self->removed, identity->text);
}

seat_mode roster_mode(const struct session *self) { return self->mode; }

void roster_set_mode(struct session *self, seat_mode mode, frame_time now) {
    if (mode == self->mode) return;
    self->mode = mode;
    seats_deal_afresh(self, now);
    session_report(self, SESSION_CHANGED, NULL, now);
}

bool roster_is_locked(const struct session *self) { return self->members; }

void roster_set_locked(struct session *self, bool locked, frame_time now) {
    if (locked == roster_is_locked(self)) return;
    json_decref(self->members);
    self->members = locked ? json_object() : NULL;
    for (int i = 0; locked && self->use != PARKED_LEFT && i < self->seat_count; i++)
        json_object_set_new(self->members, self->seated[i]->identity.text, json_true());
    session_report(self, SESSION_SET, NULL, now);
}

bool roster_locks_out(const struct session *self, const hash *identity) {
    return self->members && !json_object_get(self->members, identity->text) && !roster_find(self, identity);
}
