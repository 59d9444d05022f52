#include "server/exhibit/listed_speakers.h"

#include <stdlib.h>
#include <strings.h>

#include "os/log.h"
#include "os/memory.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/listed_settings.h"
#include "server/exhibit/twins.h"
#include "server/session/roster.h"

int listed_count(const struct session *session) {
    return exhibit_of(session)->setup ? exhibit_of(session)->setup->speaker_count : 0;
}

static const config_speaker *entry_at(const struct session *session, int number) {
    return number ? &exhibit_of(session)->setup->speakers[number - 1] : NULL;
}

static listed_place *place_at(const struct session *session, int number) {
    return &exhibit_of(session)->places[number - 1];
}

const config_speaker *listed_entry(const speaker *self) { return entry_at(self->session, self->listed); }

static bool goes_by(const speaker *self, const char *name) {
    return !self->is_phone && strcasecmp(self->own_name, name) == 0;
}

/* From 1, or 0. `name` may be "". */
static int find_entry(const struct session *session, const hash *identity, const char *name) {
    int by_name = 0;
    for (int number = 1; number <= listed_count(session); number++) {
        const config_speaker *entry = entry_at(session, number);
        if (entry->id && strncasecmp(entry->id, identity->text, SPEAKER_ID_DIGITS) == 0) return number;
        if (!entry->id && strcasecmp(entry->board, name) == 0) by_name = number;
    }
    return by_name;
}

static int find_free_entry(const struct session *session, const hash *identity, const char *name) {
    const int number = find_entry(session, identity, name);
    const speaker *holder = number ? place_at(session, number)->holder : NULL;
    return holder && !holder->away ? 0 : number;
}

void listed_release(speaker *self) {
    if (self->listed) place_at(self->session, self->listed)->holder = NULL;
    roster_set_listed(self, 0, NULL);
}

bool listed_has_id(const struct session *session, const hash *identity) { return find_entry(session, identity, ""); }

bool listed_anywhere(const speaker *guest) {
    for (int i = 0; i < session_count(); i++)
        if (find_entry(session_at(i), &guest->identity, guest->name)) return true;
    return false;
}

bool listed_awaits(const struct session *session, const speaker_hello *hello) {
    return find_free_entry(session, &hello->identity, hello->is_phone ? "" : hello->name);
}

static void take_place(speaker *self, frame_time now) {
    listed_release(self);
    const int number = find_free_entry(self->session, &self->identity, self->is_phone ? "" : self->own_name);
    if (!number) return;
    speaker *ousted = place_at(self->session, number)->holder;
    if (ousted) listed_release(ousted);
    if (ousted) session_report(self->session, SPEAKER_CHANGED, ousted, now);
    *place_at(self->session, number) = (listed_place){self, 0};
    roster_set_listed(self, number, entry_at(self->session, number)->name);
}

/* Returns whether that has changed anything. */
static bool follow_pins(speaker *self, frame_time now) {
    const bool is_pinned =
        self->listed && config_is_pinned(listed_entry(self)) && roster_mode(self->session) != SEATS_PINNED;
    /* After a restart, a board is not known by its name until it is back. */
    if (is_pinned == self->is_pinned || (self->away && !self->listed)) return false;
    roster_set_pinned(self, is_pinned, now);
    return true;
}

void listed_follow_pins(struct session *session, frame_time now) {
    /* A change may put another speaker in this seat. */
    for (int i = 0; i < roster_count(session); i++)
        while (follow_pins(roster_at(session, i), now)) continue;
}

void listed_admit(speaker *self, frame_time now) {
    take_place(self, now);
    follow_pins(self, now);
    if (self->listed) listed_settings_give(self, true, now);
}

void listed_match_all(struct session *session, frame_time now) {
    exhibit *self = exhibit_of(session);
    free(self->places);
    self->places = memory_new(listed_count(session) + 1, sizeof *self->places);
    /* Those that were listed come first, so that a namesake does not take over. */
    for (int i = 0; i < roster_count(session); i++) {
        speaker *seated = roster_at(session, i);
        if (!seated->listed) continue;
        roster_set_listed(seated, 0, NULL);
        take_place(seated, now);
    }
    for (int i = 0; i < roster_count(session); i++)
        if (!roster_at(session, i)->listed) take_place(roster_at(session, i), now);
    for (int i = 0; i < listed_count(session); i++)
        if (self->places[i].holder) listed_settings_give(self->places[i].holder, false, now);
}

json_t *listed_id_of(const speaker *self) { return json_stringn(self->identity.text, SPEAKER_ID_DIGITS); }

/* Otherwise the order in which they boot would choose between them each morning. */
static void settle_on(const speaker *holder) {
    failure why;
    const config *before = config_file_current();
    json_t *draft = config_file_draft(&why);
    if (!draft || before != config_file_current()) {
        json_decref(draft);
        return;
    }
    log_line("%s: two speakers call themselves %s; the first keeps the place", session_name(holder->session),
             holder->name);
    json_object_set_new(listed_draft_speaker(draft, holder->session, holder->listed), "id", listed_id_of(holder));
    config_file_edit(draft, &why);
}

static void look_for_place(speaker *spare, frame_time now) {
    for (int number = 1; number <= listed_count(spare->session); number++) {
        const config_speaker *entry = entry_at(spare->session, number);
        speaker *holder = place_at(spare->session, number)->holder;
        if (!goes_by(spare, entry->board)) continue;
        if (!holder || holder->away) {
            listed_admit(spare, now);
            if (spare->listed) session_report(spare->session, SPEAKER_CHANGED, spare, now);
        } else if (goes_by(holder, entry->board) && holder->heard_at > spare->greeted_at) {
            twins_note(holder, spare);
            if (!entry->id) settle_on(holder);
        }
        return;
    }
}

void listed_tick(struct session *session, frame_time now) {
    if (listed_count(session)) listed_follow_pins(session, now);
    for (int i = 0; listed_count(session) && i < roster_count(session); i++) {
        speaker *seated = roster_at(session, i);
        if (!seated->listed && !seated->is_phone && !seated->away) look_for_place(seated, now);
    }
}

const speaker *listed_find_stray(const struct session *session, int index) {
    const config_speaker *entry = entry_at(session, index + 1);
    for (int i = 0; i < session_count(); i++)
        for (int k = 0; session_at(i) != session && k < roster_count(session_at(i)) && k < CONFIG_MAX_OUTPUTS; k++) {
            const speaker *other = roster_at(session_at(i), k);
            const bool has_id = entry->id && strncasecmp(entry->id, other->identity.text, SPEAKER_ID_DIGITS) == 0;
            if (!other->away && (has_id || (goes_by(other, entry->board) && !(entry->id && other->listed))))
                return other;
        }
    return NULL;
}

void listed_note_protocol(const struct session *session, const char *name, int protocol) {
    for (int number = 1; session && number <= listed_count(session); number++)
        if (strcasecmp(entry_at(session, number)->board, name) == 0)
            place_at(session, number)->wrong_protocol = protocol;
}

bool listed_plays_own_layers(const speaker *self) {
    return self->listed && self->seats.places[self->seats.count - 1].mode == SEATS_PINNED;
}

layer_set listed_layers(const speaker *self, const song *packed) {
    const seat_place place = self->seats.places[self->seats.count - 1];
    if (self->is_silent && place.mode != SEATS_PINNED) return 0;
    const config_speaker *entry = place.mode == SEATS_PINNED ? listed_entry(self) : NULL;
    layer_set layers = packed->shape.layer_count ? seats_layers(place, packed->shape.layer_count) : 0;
    for (int i = 0; entry && i < entry->output_count; i++) layers |= config_layers(entry->outputs[i].layers, packed);
    return layers;
}

json_t *listed_draft_session(json_t *draft, const struct session *session) {
    const config_session *setup = exhibit_of(session)->setup;
    if (!json_object_get(draft, "sessions")) json_object_set_new(draft, "sessions", json_array());
    json_t *sessions = json_object_get(draft, "sessions");
    if (setup) return json_array_get(sessions, setup - config_file_current()->sessions);
    json_array_append_new(sessions, json_pack("{ss}", "name", session_name(session)));
    return json_array_get(sessions, json_array_size(sessions) - 1);
}

json_t *listed_draft_speaker(json_t *draft, const struct session *session, int number) {
    return json_array_get(json_object_get(listed_draft_session(draft, session), "speakers"), number - 1);
}
