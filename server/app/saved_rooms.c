#include "server/app/saved_rooms.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "server/app/saved_state.h"
#include "server/rooms/rooms.h"
#include "server/session/guests.h"
#include "json/saved.h"

enum { ROOMS_VERSION = 1, SPARE_BYTES = 1 << 20 };

static json_t *unsaved;     /* the codes of rooms that have changed or ended, as keys, oldest first */
static size_t stored_bytes; /* 0 if the file cannot be added to */
static size_t whole_bytes;  /* when it was last written whole */
static bool must_rewrite;

void saved_rooms_follow(const session_event *event) {
    const session_event_kind kind = event->kind;
    const bool has_room_settings = kind == SPEAKER_CHANGED && event->speaker->has_room_settings;
    if (kind != SESSION_CHANGED && kind != SESSION_SET && kind != SESSION_SEATS && kind != SESSION_ENDED &&
        !has_room_settings)
        return;
    if (!unsaved) unsaved = json_object();
    json_object_set_new(unsaved, session_name(event->session), json_true());
}

static char *describe(const room *self, frame_time now) {
    return json_text_dump(json_pack("{ss ss ss ss so so*}", "code", session_name(self->session), "secret",
                                    self->key.secret.text, "offered", self->offered.secret.text, "network",
                                    self->network.text, "session", saved_session_describe(self->session, now), "guests",
                                    guests_save_room(session_name(self->session))));
}

/* `out` is NULL if only the room's own copy of its line is wanted. */
static void take_change(const char *code, FILE *out, frame_time now) {
    const struct session *session = session_find(code, now);
    room *self = session ? room_of(session) : NULL;
    if (self) free(self->saved_line);
    if (self) self->saved_line = describe(self, now);
    if (out && self) fprintf(out, "%s\n", self->saved_line);
    if (out && !self) fprintf(out, "{\"code\":\"%s\"}\n", code);
}

bool saved_rooms_take_changes(room_changes *changes, int most, frame_time now) {
    if (!json_object_size(unsaved) && !must_rewrite) return false;
    const bool is_whole = changes->is_whole = !stored_bytes || stored_bytes > 2 * whole_bytes + SPARE_BYTES;
    FILE *out = memory_checked(open_memstream(&changes->text.bytes, &changes->text.size));
    for (; most > 0 && json_object_size(unsaved); most--) {
        const char *code = json_object_iter_key(json_object_iter(unsaved));
        take_change(code, is_whole ? NULL : out, now);
        json_object_del(unsaved, code);
    }
    if (is_whole) fprintf(out, "{\"version\":%d}\n", ROOMS_VERSION);
    for (int i = 0; is_whole && i < rooms_count(); i++)
        if (rooms_at(i)->saved_line) fprintf(out, "%s\n", rooms_at(i)->saved_line);
    fclose(out);
    if (is_whole) whole_bytes = changes->text.size;
    stored_bytes = changes->text.size + (is_whole ? 0 : stored_bytes);
    must_rewrite = false;
    return true;
}

void saved_rooms_store_anew(void) {
    stored_bytes = 0;
    must_rewrite = true;
}

/* Sessions are stored at different moments, so two may claim a speaker that was moving between them. */
static void drop_taken_seats(json_t *saved) {
    json_t *seats = json_object_get(saved, "seats");
    for (size_t i = json_array_size(seats); i-- > 0;) {
        const char *text = json_string_value(json_array_get(json_array_get(seats, i), 0));
        hash identity;
        const speaker *known = text && hash_parse(text, &identity) ? guests_find(&identity) : NULL;
        if (!known || !known->session) continue;
        json_array_remove(seats, i);
        json_object_del(saved, "silent");
        json_object_del(saved, "players");
    }
}

static bool restore_room(json_t *line, frame_time now, failure *why) {
    json_t *saved = json_object_get(line, "session");
    hash secret, offered = {""}, network;
    if (!saved || session_find(fields_text(saved, "name"), now)) return true; /* ended, or now the operator's */
    hash_parse(fields_text(line, "offered"), &offered);
    if (!hash_parse(fields_text(line, "secret"), &secret) || !hash_parse(fields_text(line, "network"), &network))
        return FAIL(why, "a room has no key");
    drop_taken_seats(saved);
    guests_restore_room(fields_text(saved, "name"), json_object_get(line, "guests"));
    struct session *session = saved_session_restore(saved, (restore_as){.is_room = true}, now, why);
    if (session) rooms_adopt(session, &secret, &offered, &network, now)->saved_line = json_text_dump(json_incref(line));
    return session;
}

/* Half a line at the end is from a power cut, and is left out. */
static bool read_latest(blob content, json_t *by_code, failure *why) {
    const char *line = content.bytes, *end = content.bytes + content.size;
    bool ok = true;
    for (const char *next; ok && (next = memchr(line, '\n', end - line)); line = next + 1) {
        json_t *record = json_text_parse(line, next - line, why);
        ok = record && (line != content.bytes || saved_check_version(record, ROOMS_VERSION, why));
        if (ok && line != content.bytes) json_object_set(by_code, fields_text(record, "code"), record);
        json_decref(record);
    }
    return ok && (line != content.bytes || FAIL(why, "it is empty or cut short"));
}

bool saved_rooms_restore(blob content, void *context, failure *why) {
    const frame_time now = *(const frame_time *)context;
    json_t *by_code = json_object();
    bool ok = read_latest(content, by_code, why);
    for (void *pair = json_object_iter(by_code); ok && pair; pair = json_object_iter_next(by_code, pair))
        ok = restore_room(json_object_iter_value(pair), now, why);
    json_decref(by_code);
    while (!ok && rooms_count()) session_end(session_at(session_count()), now);
    return ok;
}

void saved_rooms_free(void) {
    json_decref(unsaved);
    unsaved = NULL;
    stored_bytes = 0;
    must_rewrite = false;
}
