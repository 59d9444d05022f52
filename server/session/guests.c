#include "server/session/guests.h"

#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/memory.h"
#include "os/text.h"
#include "server/session/session_private.h"

enum {
    MAX_SPARED = 8192,      /* as many as a config can list, since guests can call themselves by a listed name */
    SMALL_STORE = 1000,     /* records; a larger one is rewritten only when a good part of it is out of date */
    MOST_SET_IN_ROOM = 200, /* guests; the one that was set longest ago makes way */
};

static void *by_identity;
static TAILQ_HEAD(, speaker) by_age = TAILQ_HEAD_INITIALIZER(by_age); /* the longest unseen first */
static int count, seated_count, stored_count, today = -1;
static guest_changes unsaved;
static json_t *set_in_rooms; /* by the room's name and then by identity, the keys that its host has set */

/* A speaker starts with its identity, so either will do as a key. */
static int compare(const void *a, const void *b) { return strcmp(((const hash *)a)->text, ((const hash *)b)->text); }

speaker *guests_find(const hash *identity) {
    speaker **found = tfind(identity, &by_identity, compare);
    return found ? *found : NULL;
}

speaker *guests_find_or_make(const hash *identity) {
    speaker *self = guests_find(identity);
    if (self) return self;
    self = memory_new(1, sizeof *self);
    *self = (speaker){.identity = *identity, .settings = DEFAULT_SETTINGS};
    memory_checked(tsearch(self, &by_identity, compare));
    TAILQ_INSERT_TAIL(&by_age, self, by_age);
    count++;
    return self;
}

speaker *guests_find_newest(bool (*fits)(const speaker *guest, const void *context), const void *context) {
    speaker *self, *found = NULL;
    TAILQ_FOREACH(self, &by_age, by_age) if (fits(self, context)) found = self;
    return found;
}

static void forget(speaker *self) {
    TAILQ_REMOVE(&by_age, self, by_age);
    tdelete(self, &by_identity, compare);
    free(self);
    count--;
}

static speaker_choices own_choices(const speaker *self) {
    if (self->has_room_settings) return self->own;
    speaker_choices own = {.renamed = self->renamed, .settings = self->settings};
    memcpy(own.name, self->name, sizeof own.name);
    return own;
}

static bool is_worth_keeping(const speaker *self) {
    const speaker_choices own = own_choices(self);
    return own.renamed || own.settings.volume != FULL_VOLUME || own.settings.muted || *self->muted_in ||
           own.settings.trim_ms != 0 || own.settings.side != SIDE_BOTH;
}

static void note_change(speaker *self) {
    if (self->change_slot >= unsaved.count || compare(&unsaved.records[self->change_slot], self) != 0) {
        if (!(unsaved.count & (unsaved.count - 1))) /* at each power of two */
            unsaved.records = memory_resize(unsaved.records, 2 * unsaved.count + 1, sizeof *unsaved.records);
        self->change_slot = unsaved.count++;
    }
    guest_record *record = &unsaved.records[self->change_slot];
    const speaker_choices own = own_choices(self);
    *record = (guest_record){self->identity, "", own.renamed, self->set_by_host, self->seen_day, own.settings, ""};
    memcpy(record->muted_in, self->muted_in, sizeof record->muted_in);
    memcpy(record->name, own.name, sizeof record->name);
}

static bool check_stored(const json_t *changes, failure *why) {
    return (!json_object_get(changes, "name") || wire_check_speaker_name(fields_text(changes, "name"), why)) &&
           wire_read_settings(changes, &DEFAULT_SETTINGS, why);
}

bool guests_check_change(const json_t *changes, failure *why) {
    return check_stored(changes, why) &&
           (!json_object_get(changes, "name") || !text_is_blank(fields_text(changes, "name")) ||
            FAIL(why, "a speaker's name cannot be blank"));
}

static bool apply(speaker *self, const json_t *changes, failure *why) {
    if (!check_stored(changes, why)) return false;
    if (json_object_get(changes, "name")) text_copy_name(self->name, sizeof self->name, fields_text(changes, "name"));
    self->renamed |= json_object_get(changes, "name") != NULL;
    return wire_read_settings(changes, &self->settings, why);
}

static void set_muted_in(speaker *self, const char *session_name) {
    snprintf(self->muted_in, sizeof self->muted_in, "%s", session_name);
}

static json_t *find_set_in_room(const speaker *self, const char *room) {
    return json_object_get(json_object_get(set_in_rooms, room), self->identity.text);
}

static void take_room_settings(speaker *self, const char *room) {
    const json_t *set = find_set_in_room(self, room);
    if (!set) return;
    self->own = own_choices(self);
    self->has_room_settings = true;
    apply(self, set, &(failure){0});
}

void guests_drop_room_settings(speaker *self) {
    if (!self->has_room_settings) return;
    self->has_room_settings = false;
    memcpy(self->name, self->own.name, sizeof self->name);
    self->renamed = self->own.renamed;
    self->settings = self->own.settings;
}

static void note_set_in_room(const speaker *self, const char *room, const json_t *changes) {
    if (!set_in_rooms) set_in_rooms = json_object();
    if (!json_object_get(set_in_rooms, room)) json_object_set_new(set_in_rooms, room, json_object());
    json_t *guests = json_object_get(set_in_rooms, room), *set = json_incref(find_set_in_room(self, room));
    if (!set) set = json_object();
    for (const char *const *key = (const char *const[]){"name", "volume", "muted", "side", "trim_ms", NULL}; *key;
         key++)
        if (json_object_get(changes, *key)) json_object_set(set, *key, json_object_get(changes, *key));
    json_object_del(guests, self->identity.text);
    if (json_object_size(guests) >= MOST_SET_IN_ROOM)
        json_object_del(guests, json_object_iter_key(json_object_iter(guests)));
    json_object_set_new(guests, self->identity.text, set);
}

static void change_own(speaker *self, const json_t *changes, const char *host_of) {
    const bool was_muted = self->settings.muted;
    apply(self, changes, &(failure){0});
    if (host_of && self->settings.muted != was_muted) set_muted_in(self, was_muted ? "" : host_of);
    self->set_by_host |= host_of != NULL;
    note_change(self);
}

bool guests_change(speaker *self, const json_t *changes, const char *host_of, bool is_lasting, failure *why) {
    if (!guests_check_change(changes, why)) return false;
    const char *seated_in = self->session ? self->session->name : "";
    guests_drop_room_settings(self);
    if (host_of && !is_lasting) {
        note_set_in_room(self, host_of, changes);
    } else {
        change_own(self, changes, host_of);
        for (void *pair = json_object_iter((json_t *)changes); pair;
             pair = json_object_iter_next((json_t *)changes, pair))
            json_object_del(find_set_in_room(self, seated_in), json_object_iter_key(pair));
    }
    take_room_settings(self, seated_in);
    return true;
}

json_t *guests_save_room(const char *session_name) {
    return json_deep_copy(json_object_get(set_in_rooms, session_name));
}

void guests_restore_room(const char *session_name, const json_t *saved) {
    if (!set_in_rooms) set_in_rooms = json_object();
    json_object_del(set_in_rooms, session_name);
    if (json_is_object(saved)) json_object_set_new(set_in_rooms, session_name, json_deep_copy(saved));
}

static void follow_mute(speaker *self, const char *session_name) {
    /* A mute that was stored with no session is the first one's that it joins. */
    const bool is_adopted = self->settings.muted && !*self->muted_in;
    if (is_adopted) set_muted_in(self, session_name);
    const bool muted = strcasecmp(self->muted_in, session_name) == 0;
    if (!is_adopted && muted == self->settings.muted) return;
    self->settings.muted = muted;
    note_change(self);
}

void guests_enter(speaker *self, const char *session_name) {
    guests_drop_room_settings(self);
    follow_mute(self, session_name);
    take_room_settings(self, session_name);
}

static void move_to_newest(speaker *self) {
    TAILQ_REMOVE(&by_age, self, by_age);
    TAILQ_INSERT_TAIL(&by_age, self, by_age);
}

void guests_note_seen(speaker *self) {
    const bool is_new_day = today > 0 && self->seen_day != today;
    seated_count += self->session ? 1 : -1;
    if (!self->session) guests_drop_room_settings(self);
    if (is_new_day) self->seen_day = today;
    if (is_new_day && is_worth_keeping(self)) note_change(self);
    move_to_newest(self);
    if (!self->session && !is_worth_keeping(self)) forget(self);
}

void guests_forget_old(int day, bool (*is_listed)(const speaker *guest)) {
    const bool is_new_day = day != today;
    int spared = 0;
    today = day;
    speaker *self = TAILQ_FIRST(&by_age);
    for (speaker *next; self && (is_new_day || count - seated_count > GUESTS_MAX); self = next) {
        next = TAILQ_NEXT(self, by_age);
        const bool is_kept = is_worth_keeping(self);
        if (day && (!self->seen_day || self->seen_day > day || (self->session && self->seen_day != day))) {
            self->seen_day = day;
            if (is_kept) note_change(self);
        }
        const bool is_old = day - self->seen_day > GUESTS_MAX_DAYS || count - seated_count > GUESTS_MAX;
        if (self->session || (is_kept && (!is_old || self->set_by_host || (is_listed(self) && spared++ < MAX_SPARED))))
            continue;
        forget(self);
        unsaved.is_whole |= stored_count < SMALL_STORE;
    }
}

void guests_free_all(void) {
    tdestroy(by_identity, free);
    by_identity = NULL;
    TAILQ_INIT(&by_age);
    free(unsaved.records);
    json_decref(set_in_rooms);
    set_in_rooms = NULL;
    unsaved = (guest_changes){0};
    count = seated_count = stored_count = 0;
    today = -1;
}

void guests_store_anew(void) { unsaved.is_whole = true; }

guest_changes guests_take_changes(void) {
    unsaved.is_whole |= (unsaved.count && !stored_count) || stored_count > count + count / 4 + SMALL_STORE;
    if (unsaved.is_whole) {
        speaker *self;
        stored_count = unsaved.count = 0;
        TAILQ_FOREACH(self, &by_age, by_age) if (is_worth_keeping(self)) note_change(self);
    }
    const guest_changes taken = unsaved;
    stored_count += taken.count;
    unsaved = (guest_changes){0};
    return taken;
}

json_t *guests_describe(const guest_record *record) {
    return wire_add_settings(json_pack("{ss ss sb sb si ss*}", "identity", record->identity.text, "name", record->name,
                                       "renamed", record->renamed, "set_by_host", record->set_by_host, "seen",
                                       record->seen_day, "muted_in", *record->muted_in ? record->muted_in : NULL),
                             &record->settings);
}

bool guests_restore(const json_t *saved, failure *why) {
    hash identity;
    if (!hash_parse(fields_text(saved, "identity"), &identity)) return FAIL(why, "a speaker has no identity");
    speaker *self = guests_find_or_make(&identity);
    move_to_newest(self);
    stored_count++;
    const char *muted_in = fields_text(saved, "muted_in");
    if (*muted_in && !address_check_session(muted_in, why)) return false;
    set_muted_in(self, muted_in);
    return apply(self, saved, why) && fields_flag(saved, "renamed", &self->renamed, why) &&
           fields_flag(saved, "set_by_host", &self->set_by_host, why) &&
           fields_int(saved, "seen", 0, INT_MAX, &self->seen_day, why);
}
