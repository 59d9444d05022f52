#include "net/wire.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "os/text.h"

const char *const DEALT_MODE_NAMES[] = {[SEATS_BUILD_UP] = "build-up", [SEATS_SPREAD] = "spread", NULL};
const char *const SWITCH_POINT_NAMES[] = {
    [SWITCH_ON_BAR] = "bar", [SWITCH_ON_BEAT] = "beat", [SWITCH_ON_PHRASE] = "phrase", NULL};

bool wire_check_speaker_name(const char *name, failure *why) {
    json_t *as_utf8 = json_string(name);
    const bool is_plain = as_utf8 && !text_has_controls(name);
    json_decref(as_utf8);
    if (!*name) return FAIL(why, "a speaker's name cannot be blank");
    if (!is_plain) return FAIL(why, "a speaker's name must be plain text on one line");
    return strlen(name) <= SPEAKER_MAX_NAME_BYTES ||
           FAIL(why, "a speaker's name is too long: there is room for %d letters from A to Z, and fewer of other kinds",
                SPEAKER_MAX_NAME_BYTES);
}

json_t *wire_add_settings(json_t *object, const speaker_settings *settings) {
    json_object_update_new(object, json_pack("{sf sb sf}", "volume", settings->volume, "muted", settings->muted,
                                             "trim_ms", settings->trim_ms));
    if (settings->side != SIDE_BOTH) json_object_set_new(object, "side", json_string(SIDE_NAMES[settings->side]));
    return object;
}

json_t *wire_seconds(int64_t frames) { return json_real(round(fmax((double)frames, 0) * 1000 / SONG_RATE) / 1000); }

json_t *wire_entry(const timeline_entry *e, const hash *song_id) {
    json_t *entry = json_pack("{sI ss sb si si sI sI}", "start", (json_int_t)e->start_frame, "song", song_id->text,
                              "playing", e->playing, "arrangement", e->arrangement, "order_step", e->order_step, "grid",
                              (json_int_t)e->grid_frame, "origin_beat", (json_int_t)e->origin_beat);
    if (e->fade_frames) json_object_set_new(entry, "fade", json_integer(e->fade_frames));
    if (e->overlap_frames) json_object_set_new(entry, "overlap", json_integer(e->overlap_frames));
    if (e->seed) json_object_set_new(entry, "seed", json_integer(e->seed));
    if (e->round) json_object_set_new(entry, "round", json_integer(e->round));
    if (e->age_frames) json_object_set_new(entry, "age", json_integer(e->age_frames));
    return entry;
}

json_t *wire_timeline(const timeline *line) {
    json_t *entries = json_array();
    for (int i = 0; i < line->count; i++)
        json_array_append_new(entries, wire_entry(&line->entries[i], &song_of_entry(&line->entries[i])->id));
    return entries;
}

json_t *wire_seating(const seating *seats) {
    json_t *places = json_array();
    for (const seat_place *p = seats->places; p < seats->places + seats->count; p++)
        json_array_append_new(places, json_pack("{sI ss si si so*}", "start", (json_int_t)p->start_frame, "mode",
                                                SEAT_MODE_NAMES[p->mode], "seat", p->seat, "sharers", p->sharers,
                                                "covers", p->covers ? json_sprintf("%" PRIx64, p->covers) : NULL));
    return places;
}
