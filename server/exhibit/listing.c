#include "server/exhibit/listing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/log.h"
#include "os/memory.h"
#include "server/exhibit/config_file.h"
#include "server/roster.h"
#include "server/speaker_socket.h"

int listing_count(const session *group) { return group->setup ? group->setup->speaker_count : 0; }

const config_speaker *listing_of(const speaker *self) {
    return self->listed ? &self->session->setup->speakers[self->listed - 1] : NULL;
}

static bool goes_by(const speaker *self, const char *name) {
    return !self->is_phone && strcasecmp(self->own_name, name) == 0;
}

/* From 1, or 0. */
static int find_entry(const speaker *self) {
    int by_name = 0;
    for (int i = 0; i < listing_count(self->session); i++) {
        const config_speaker *entry = &self->session->setup->speakers[i];
        if (entry->id && strncasecmp(entry->id, self->identity.text, SPEAKER_ID_DIGITS) == 0) return i + 1;
        if (!entry->id && goes_by(self, entry->name)) by_name = i + 1;
    }
    return by_name;
}

static void take_own_name(speaker *self) {
    if (!self->renamed && *self->own_name) memcpy(self->name, self->own_name, sizeof self->name);
}

void listing_release(speaker *self) {
    if (self->listed) self->session->listings[self->listed - 1].holder = NULL;
    self->listed = 0;
    take_own_name(self);
}

bool listing_has_id(session *group, const hash *identity) {
    return find_entry(&(speaker){.identity = *identity, .session = group, .is_phone = true});
}

bool listing_awaits(const speaker *self) {
    const int number = find_entry(self);
    const speaker *holder = number ? self->session->listings[number - 1].holder : NULL;
    return number && !(holder && holder->socket && !holder->away);
}

void listing_admit(speaker *self) {
    listing_release(self);
    if (!listing_awaits(self)) return;
    const int number = find_entry(self);
    listing *entry = &self->session->listings[number - 1];
    speaker *ousted = entry->holder;
    if (ousted) listing_release(ousted);
    if (ousted) roster_changed(ousted);
    *entry = (listing){self, 0};
    self->listed = number;
    snprintf(self->name, sizeof self->name, "%s", listing_of(self)->name);
}

void listing_match_all(session *group) {
    free(group->listings);
    group->listings = memory_new(listing_count(group) + 1, sizeof *group->listings);
    /* Those that were listed come first, so that a namesake does not take over. */
    for (int i = 0; i < group->seat_count; i++) {
        speaker *seated = group->seated[i];
        const bool was_listed = seated->listed;
        seated->listed = 0;
        if (was_listed) listing_admit(seated);
    }
    for (int i = 0; i < group->seat_count; i++)
        if (!group->seated[i]->listed) listing_admit(group->seated[i]);
}

json_t *listing_id_of(const speaker *self) { return json_stringn(self->identity.text, SPEAKER_ID_DIGITS); }

/* Otherwise the order in which they boot would choose between them each morning. */
static void settle_on(const speaker *holder) {
    failure why;
    const config *before = config_file_current();
    json_t *draft = config_file_draft(&why);
    if (!draft || before != config_file_current()) {
        json_decref(draft);
        return;
    }
    log_line("%s: two speakers call themselves %s; the first keeps the place", holder->session->name, holder->name);
    json_object_set_new(listing_draft_speaker(draft, holder->session, holder->listed), "id", listing_id_of(holder));
    config_file_edit(draft, &why);
}

static void look_for_place(speaker *spare) {
    for (int i = 0; i < listing_count(spare->session); i++) {
        const config_speaker *entry = &spare->session->setup->speakers[i];
        speaker *holder = spare->session->listings[i].holder;
        if (!goes_by(spare, entry->name)) continue;
        if (!holder || holder->away) {
            listing_admit(spare);
            if (spare->listed) roster_changed(spare);
        } else if (goes_by(holder, entry->name) && holder->heard_s > spare->socket->greeted_s) {
            holder->twin = spare->twin = true;
            if (!entry->id) settle_on(holder);
        }
        return;
    }
}

void listing_tick(session *group) {
    for (int i = 0; listing_count(group) && i < group->seat_count; i++) {
        speaker *seated = group->seated[i];
        if (!seated->listed && !seated->is_phone && !seated->away && seated->socket) look_for_place(seated);
    }
}

const session *listing_find_stray(const session *group, int index) {
    for (int i = 0; i < session_count(); i++)
        for (int k = 0; session_at(i) != group && k < session_at(i)->seat_count && k < CONFIG_MAX_OUTPUTS; k++)
            if (!session_at(i)->seated[k]->listed &&
                goes_by(session_at(i)->seated[k], group->setup->speakers[index].name))
                return session_at(i);
    return NULL;
}

void listing_note_protocol(const session *group, const char *name, int protocol) {
    for (int i = 0; group && i < listing_count(group); i++)
        if (strcasecmp(group->setup->speakers[i].name, name) == 0) group->listings[i].wrong_protocol = protocol;
}

layer_set listing_layers(const speaker *self, const song *packed) {
    const seat_place place = self->seats.places[self->seats.count - 1];
    const config_speaker *entry = place.mode == SEATS_PINNED ? listing_of(self) : NULL;
    layer_set layers = seats_layers(place, packed->shape.layer_count);
    for (int i = 0; entry && i < entry->output_count; i++) layers |= config_layers(entry->outputs[i].layers, packed);
    return layers;
}

json_t *listing_draft_session(json_t *draft, const session *group) {
    if (!json_object_get(draft, "sessions")) json_object_set_new(draft, "sessions", json_array());
    json_t *sessions = json_object_get(draft, "sessions");
    if (group->setup) return json_array_get(sessions, group->setup - config_file_current()->sessions);
    json_array_append_new(sessions, json_pack("{ss}", "name", group->name));
    return json_array_get(sessions, json_array_size(sessions) - 1);
}

json_t *listing_draft_speaker(json_t *draft, const session *group, int number) {
    return json_array_get(json_object_get(listing_draft_session(draft, group), "speakers"), number - 1);
}
