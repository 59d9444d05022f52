#include "net/wire.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/music/player.h"
#include "os/memory.h"
#include "os/text.h"
#include "song/fields.h"

const char *const SEAT_MODE_NAMES[] = {
    [SEATS_BUILD_UP] = "build-up", [SEATS_SPREAD] = "spread", [SEATS_PINNED] = "pinned", NULL};
const char *const DEALT_MODE_NAMES[] = {[SEATS_BUILD_UP] = "build-up", [SEATS_SPREAD] = "spread", NULL};
const char *const SWITCH_POINT_NAMES[] = {
    [SWITCH_ON_BAR] = "bar", [SWITCH_ON_BEAT] = "beat", [SWITCH_ON_PHRASE] = "phrase", NULL};

static bool check_depth(const char *bytes, size_t size, failure *why) {
    bool in_string = false;
    int depth = 0;
    for (size_t i = 0; i < size && depth <= WIRE_MAX_DEPTH; i++) {
        if (bytes[i] == '"') in_string = !in_string;
        if (!in_string) depth += (bytes[i] == '[' || bytes[i] == '{') - (bytes[i] == ']' || bytes[i] == '}');
        if (bytes[i] == '\\') i++;
    }
    return depth <= WIRE_MAX_DEPTH || FAIL(why, "the JSON is nested over the limit of %d deep", WIRE_MAX_DEPTH);
}

json_t *wire_parse(const char *bytes, size_t size, failure *why) {
    if (!check_depth(bytes, size, why)) return NULL;
    json_error_t error;
    json_t *value = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &error);
    if (json_is_object(value)) return value;
    failure_set(why, "not a JSON object%s%s", value ? "" : ": ", value ? "" : error.text);
    json_decref(value);
    return NULL;
}

char *wire_dump(json_t *value) {
    char *text = memory_checked(json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15)));
    json_decref(value);
    return text;
}

bool wire_send_text(struct lws *connection, char *text) {
    const size_t size = strlen(text);
    unsigned char *padded = memory_resize(text, LWS_PRE + size, 1);
    const int sent = lws_write(connection, memmove(padded + LWS_PRE, padded, size), size, LWS_WRITE_TEXT);
    free(padded);
    return sent >= 0;
}

bool wire_send(struct lws *connection, json_t *message) { return wire_send_text(connection, wire_dump(message)); }

json_t *wire_failure(const failure *why) {
    json_t *text = json_string(why->text);
    if (text) return text;
    failure ascii = *why;
    for (char *c = ascii.text; *c; c++)
        if (*c & 0x80) *c = '?';
    return json_string(ascii.text);
}

json_t *wire_line(const char *format, ...) {
    failure line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    return wire_failure(&line);
}

const char *wire_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double wire_number(const json_t *object, const char *key) { return json_number_value(json_object_get(object, key)); }

bool wire_read_flag(const json_t *object, const char *key, bool *flag, failure *why) {
    const json_t *value = json_object_get(object, key);
    if (value && !json_is_boolean(value)) return FAIL(why, "\"%s\" must be true or false", key);
    if (value) *flag = json_is_true(value);
    return true;
}

bool wire_read_choice(const json_t *object, const char *key, const char *const choices[], int *choice, failure *why) {
    if (!json_object_get(object, key)) return true;
    const int found = text_to_choice(wire_text(object, key), choices, key, why);
    if (found >= 0) *choice = found;
    return found >= 0;
}

bool wire_check_protocol(int speakers, int servers, failure *why) {
    return speakers == servers ||
           FAIL(why, "the speaker has protocol %d and the server has protocol %d; upgrade the older one", speakers,
                servers);
}

bool wire_check_speaker_name(const char *name, failure *why) {
    json_t *as_utf8 = json_string(name);
    const bool ok = as_utf8 && *name && strlen(name) <= SPEAKER_MAX_NAME_BYTES && !text_has_controls(name);
    json_decref(as_utf8);
    return ok ||
           FAIL(why, "a speaker's name is 1 to %d bytes of UTF-8 with no control characters", SPEAKER_MAX_NAME_BYTES);
}

json_t *wire_add_settings(json_t *object, const speaker_settings *settings) {
    json_object_update_new(object, json_pack("{sf sb sf}", "volume", settings->volume, "muted", settings->muted,
                                             "trim_ms", settings->trim_ms));
    return object;
}

bool wire_read_settings(const json_t *object, speaker_settings *settings, failure *why) {
    speaker_settings read = *settings;
    if (!fields_number(object, "volume", 0, FULL_VOLUME, &read.volume, why) ||
        !wire_read_flag(object, "muted", &read.muted, why) ||
        !fields_number(object, "trim_ms", -PLAYER_MAX_TRIM_MS, PLAYER_MAX_TRIM_MS, &read.trim_ms, why))
        return false;
    *settings = read;
    return true;
}

const song *wire_song_of_shape(const song_shape *shape) {
    return shape ? (const song *)((const char *)shape - offsetof(song, shape)) : NULL;
}

const song *wire_song_of(const timeline_entry *entry) { return wire_song_of_shape(entry->song); }

#define ENTRY_FORMAT "{sI ss sb si si sI sI}"
#define PLACE_FORMAT "{sI ss si si}"

static json_t *describe_entry(const timeline_entry *e) {
    json_t *entry = json_pack(ENTRY_FORMAT, "start", (json_int_t)e->start_frame, "song", wire_song_of(e)->id.text,
                              "playing", e->playing, "arrangement", e->arrangement, "order_step", e->order_step, "grid",
                              (json_int_t)e->grid_frame, "origin_beat", (json_int_t)e->origin_beat);
    if (e->fade_frames) json_object_set_new(entry, "fade", json_integer(e->fade_frames));
    return entry;
}

json_t *wire_timeline(const timeline *plan) {
    json_t *entries = json_array();
    for (int i = 0; i < plan->count; i++) json_array_append_new(entries, describe_entry(&plan->entries[i]));
    return entries;
}

static bool read_entry(json_t *value, const song *(*find_song)(const hash *id), timeline_entry *e) {
    json_int_t start, grid, origin;
    const char *name;
    int playing;
    hash id;
    *e = (timeline_entry){0};
    if (json_unpack(value, ENTRY_FORMAT, "start", &start, "song", &name, "playing", &playing, "arrangement",
                    &e->arrangement, "order_step", &e->order_step, "grid", &grid, "origin_beat", &origin) != 0 ||
        !hash_parse(name, &id) || json_unpack(value, "{s?i}", "fade", &e->fade_frames) != 0)
        return false;
    const song *found = find_song(&id);
    e->song = found ? &found->shape : NULL;
    e->playing = playing;
    e->start_frame = start;
    e->grid_frame = grid;
    e->origin_beat = origin;
    return timeline_entry_is_valid(e);
}

bool wire_read_timeline(const json_t *entries, const song *(*find_song)(const hash *id), timeline *plan, failure *why) {
    if (!json_is_array(entries) || json_array_size(entries) > TIMELINE_MAX_ENTRIES)
        return FAIL(why, "\"timeline\" must be a list of at most %d entries", TIMELINE_MAX_ENTRIES);
    plan->count = (int)json_array_size(entries);
    for (int i = 0; i < plan->count; i++)
        if (!read_entry(json_array_get(entries, i), find_song, &plan->entries[i]) ||
            (i && plan->entries[i].start_frame <= plan->entries[i - 1].start_frame))
            return FAIL(why, "timeline entry %d is malformed or out of order", i + 1);
    return true;
}

json_t *wire_seating(const seating *seats) {
    json_t *places = json_array();
    for (const seat_place *p = seats->places; p < seats->places + seats->count; p++)
        json_array_append_new(places, json_pack(PLACE_FORMAT, "start", (json_int_t)p->start_frame, "mode",
                                                SEAT_MODE_NAMES[p->mode], "seat", p->seat, "sharers", p->sharers));
    return places;
}

bool wire_read_seating(const json_t *places, seating *seats, failure *why) {
    if (!json_is_array(places) || json_array_size(places) > SEATING_MAX_PLACES)
        return FAIL(why, "\"seating\" must be a list of at most %d places", SEATING_MAX_PLACES);
    seats->count = (int)json_array_size(places);
    for (int i = 0; i < seats->count; i++) {
        seat_place *p = &seats->places[i];
        json_t *place = json_array_get(places, i);
        json_int_t start;
        const char *mode_name;
        int mode = 0;
        if (json_unpack(place, PLACE_FORMAT, "start", &start, "mode", &mode_name, "seat", &p->seat, "sharers",
                        &p->sharers) != 0 ||
            (i && start <= p[-1].start_frame))
            return FAIL(why, "seating place %d is malformed or out of order", i + 1);
        if (!wire_read_choice(place, "mode", SEAT_MODE_NAMES, &mode, why)) return false;
        p->start_frame = start;
        p->mode = (seat_mode)mode;
    }
    return true;
}
