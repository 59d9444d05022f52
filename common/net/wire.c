#include "net/wire.h"

#include <math.h>
#include <string.h>

#include "core/music/player.h"
#include "os/text.h"

const char *const SEAT_MODE_NAMES[] = {
    [SEATS_BUILD_UP] = "build-up", [SEATS_SPREAD] = "spread", [SEATS_PINNED] = "pinned", NULL};
const char *const DEALT_MODE_NAMES[] = {[SEATS_BUILD_UP] = "build-up", [SEATS_SPREAD] = "spread", NULL};
const char *const SWITCH_POINT_NAMES[] = {
    [SWITCH_ON_BAR] = "bar", [SWITCH_ON_BEAT] = "beat", [SWITCH_ON_PHRASE] = "phrase", NULL};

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
        !fields_flag(object, "muted", &read.muted, why) ||
        !fields_number(object, "trim_ms", -PLAYER_MAX_TRIM_MS, PLAYER_MAX_TRIM_MS, &read.trim_ms, why))
        return false;
    *settings = read;
    return true;
}

json_t *wire_seconds(int64_t frames) { return json_real(round(fmax((double)frames, 0) * 1000 / SONG_RATE) / 1000); }

#define ENTRY_FORMAT "{sI ss sb si si sI sI}"
#define PLACE_FORMAT "{sI ss si si}"

static json_t *describe_entry(const timeline_entry *e) {
    json_t *entry = json_pack(ENTRY_FORMAT, "start", (json_int_t)e->start_frame, "song", song_of_entry(e)->id.text,
                              "playing", e->playing, "arrangement", e->arrangement, "order_step", e->order_step, "grid",
                              (json_int_t)e->grid_frame, "origin_beat", (json_int_t)e->origin_beat);
    if (e->fade_frames) json_object_set_new(entry, "fade", json_integer(e->fade_frames));
    if (e->cycle) json_object_set_new(entry, "cycle", json_integer(e->cycle));
    return entry;
}

json_t *wire_timeline(const timeline *line) {
    json_t *entries = json_array();
    for (int i = 0; i < line->count; i++) json_array_append_new(entries, describe_entry(&line->entries[i]));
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
        !hash_parse(name, &id) || json_unpack(value, "{s?i s?i}", "fade", &e->fade_frames, "cycle", &e->cycle) != 0)
        return false;
    const song *found = find_song(&id);
    e->song = found ? &found->shape : NULL;
    e->playing = playing;
    e->start_frame = start;
    e->grid_frame = grid;
    e->origin_beat = origin;
    return timeline_entry_is_valid(e);
}

bool wire_read_timeline(const json_t *entries, const song *(*find_song)(const hash *id), timeline *line, failure *why) {
    if (!json_is_array(entries) || json_array_size(entries) > TIMELINE_MAX_ENTRIES)
        return FAIL(why, "\"timeline\" must be a list of at most %d entries", TIMELINE_MAX_ENTRIES);
    line->count = (int)json_array_size(entries);
    for (int i = 0; i < line->count; i++)
        if (!read_entry(json_array_get(entries, i), find_song, &line->entries[i]) ||
            (i && line->entries[i].start_frame <= line->entries[i - 1].start_frame))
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
        if (!fields_choice(place, "mode", SEAT_MODE_NAMES, &mode, why)) return false;
        p->start_frame = start;
        p->mode = (seat_mode)mode;
    }
    return true;
}
