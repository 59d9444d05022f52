#include "server/session/guests.h"

#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/memory.h"
#include "os/text.h"

enum {
    MAX_SPARED = 8192,  /* as many as a config can list, since guests can call themselves by a listed name */
    SMALL_STORE = 1000, /* records; a larger one is rewritten only when a good part of it is out of date */
};

static void *by_identity;
static TAILQ_HEAD(, speaker) by_age = TAILQ_HEAD_INITIALIZER(by_age); /* the longest unseen first */
static int count, seated_count, stored_count, today = -1;
static guest_changes unsaved;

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

static bool is_worth_keeping(const speaker *self) {
    const speaker_settings *own = &self->settings;
    return self->renamed || own->volume != FULL_VOLUME || own->muted || *self->muted_in || own->trim_ms != 0 ||
           own->side != SIDE_BOTH;
}

static void note_change(speaker *self) {
    if (self->change_slot >= unsaved.count || compare(&unsaved.records[self->change_slot], self) != 0) {
        if (!(unsaved.count & (unsaved.count - 1))) /* at each power of two */
            unsaved.records = memory_resize(unsaved.records, 2 * unsaved.count + 1, sizeof *unsaved.records);
        self->change_slot = unsaved.count++;
    }
    guest_record *record = &unsaved.records[self->change_slot];
    *record = (guest_record){self->identity, "", self->renamed, self->set_by_host, self->seen_day, self->settings, ""};
    memcpy(record->muted_in, self->muted_in, sizeof record->muted_in);
    memcpy(record->name, self->name, sizeof record->name);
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

bool guests_change(speaker *self, const json_t *changes, const char *host_of, bool is_lasting, failure *why) {
    const bool was_muted = self->settings.muted;
    if (!guests_check_change(changes, why) || !apply(self, changes, why)) return false;
    if (host_of && self->settings.muted != was_muted) set_muted_in(self, was_muted ? "" : host_of);
    self->set_by_host |= is_lasting;
    note_change(self);
    return true;
}

void guests_enter(speaker *self, const char *session_name) {
    /* A mute that was stored with no session is the first one's that it joins. */
    const bool is_adopted = self->settings.muted && !*self->muted_in;
    if (is_adopted) set_muted_in(self, session_name);
    const bool muted = strcasecmp(self->muted_in, session_name) == 0;
    if (!is_adopted && muted == self->settings.muted) return;
    self->settings.muted = muted;
    note_change(self);
}

static void move_to_newest(speaker *self) {
    TAILQ_REMOVE(&by_age, self, by_age);
    TAILQ_INSERT_TAIL(&by_age, self, by_age);
}

void guests_note_seen(speaker *self) {
    const bool is_new_day = today > 0 && self->seen_day != today;
    seated_count += self->session ? 1 : -1;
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
