/* The readers of wire.h and wire_routing.h. Pages run these too, so they use only what web/shim/jansson.h has. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "core/music/player.h"
#include "net/wire_routing.h"

/* The most that JavaScript holds exactly. */
static const double MAX_FRAME = 0x1p53;

const char *const SEAT_MODE_NAMES[] = {
    [SEATS_BUILD_UP] = "build-up", [SEATS_SPREAD] = "spread", [SEATS_PINNED] = "pinned", NULL};
const char *const SIDE_NAMES[] = {[SIDE_BOTH] = "both", [SIDE_LEFT] = "left", [SIDE_RIGHT] = "right", NULL};
const char *const TUNING_SIGNAL_NAMES[] = {
    [TUNING_ALOUD] = "aloud", [TUNING_MASKED] = "masked", [TUNING_RISING] = "rising", NULL};

bool wire_check_protocol(int speakers, int servers, failure *why) {
    return speakers == servers ||
           FAIL(why, "the speaker has protocol %d and the server has protocol %d; upgrade the older one", speakers,
                servers);
}

bool wire_read_settings(const json_t *object, speaker_settings *settings, failure *why) {
    speaker_settings read = *settings;
    int side = (int)read.side;
    if (!fields_choice(object, "side", SIDE_NAMES, &side, why) ||
        !fields_number(object, "volume", 0, FULL_VOLUME, &read.volume, why) ||
        !fields_flag(object, "muted", &read.muted, why) ||
        !fields_number(object, "trim_ms", -PLAYER_MAX_TRIM_MS, PLAYER_MAX_TRIM_MS, &read.trim_ms, why))
        return false;
    read.side = (speaker_side)side;
    *settings = read;
    return true;
}

int64_t wire_read_frame(const json_t *object, const char *key) {
    return (int64_t)fmin(fmax(fields_number_or_0(object, key), -MAX_FRAME), MAX_FRAME);
}

static bool has_numbers(const json_t *object, const char *const keys[]) {
    while (*keys && json_is_number(json_object_get(object, *keys))) keys++;
    return !*keys;
}

static bool read_any_int(const json_t *object, const char *key, int *number, failure *why) {
    return fields_int(object, key, INT_MIN, INT_MAX, number, why);
}

bool wire_read_entry(const json_t *value, timeline_entry *e, hash *song_id) {
    failure unused, *why = &unused;
    static const char *const numbers[] = {"start", "arrangement", "order_step", "grid", "origin_beat", NULL};
    e->start_frame = wire_read_frame(value, "start");
    e->grid_frame = wire_read_frame(value, "grid");
    e->origin_beat = wire_read_frame(value, "origin_beat");
    e->seed = (uint32_t)wire_read_frame(value, "seed");
    e->round = (uint32_t)wire_read_frame(value, "round");
    e->age_frames = wire_read_frame(value, "age");
    return has_numbers(value, numbers) && hash_parse(fields_text(value, "song"), song_id) &&
           json_object_get(value, "playing") && fields_flag(value, "playing", &e->playing, why) &&
           read_any_int(value, "arrangement", &e->arrangement, why) &&
           read_any_int(value, "order_step", &e->order_step, why) &&
           read_any_int(value, "fade", &e->fade_frames, why) &&
           read_any_int(value, "overlap", &e->overlap_frames, why) && timeline_entry_is_valid(e);
}

bool wire_read_entries(const json_t *entries, timeline *line, hash song_ids[TIMELINE_MAX_ENTRIES], failure *why) {
    if (!json_is_array(entries) || json_array_size(entries) > TIMELINE_MAX_ENTRIES)
        return FAIL(why, "\"timeline\" must be a list of at most %d entries", TIMELINE_MAX_ENTRIES);
    memset(line, 0, sizeof *line);
    line->count = (int)json_array_size(entries);
    for (int i = 0; i < line->count; i++) {
        timeline_entry *e = &line->entries[i];
        if (!wire_read_entry(json_array_get(entries, i), e, &song_ids[i]) || (i && e->start_frame <= e[-1].start_frame))
            return FAIL(why, "timeline entry %d is malformed or out of order", i + 1);
    }
    return true;
}

bool wire_read_timeline(const json_t *entries, const song *(*find_song)(const hash *id), timeline *line, failure *why) {
    hash song_ids[TIMELINE_MAX_ENTRIES];
    if (!wire_read_entries(entries, line, song_ids, why)) return false;
    for (int i = 0; i < line->count; i++) {
        const song *found = find_song(&song_ids[i]);
        line->entries[i].song = found ? &found->shape : NULL;
        if (!timeline_entry_is_valid(&line->entries[i]))
            return FAIL(why, "timeline entry %d does not fit its song", i + 1);
    }
    return true;
}

bool wire_read_seating(const json_t *places, seating *seats, failure *why) {
    static const char *const numbers[] = {"start", "seat", "sharers", NULL};
    if (!json_is_array(places) || json_array_size(places) > SEATING_MAX_PLACES)
        return FAIL(why, "\"seating\" must be a list of at most %d places", SEATING_MAX_PLACES);
    seats->count = (int)json_array_size(places);
    for (int i = 0; i < seats->count; i++) {
        seat_place *p = &seats->places[i];
        const json_t *place = json_array_get(places, i);
        int mode = -1;
        p->start_frame = wire_read_frame(place, "start");
        if (!fields_choice(place, "mode", SEAT_MODE_NAMES, &mode, why)) return false;
        if (mode < 0 || !has_numbers(place, numbers) || !read_any_int(place, "seat", &p->seat, why) ||
            !read_any_int(place, "sharers", &p->sharers, why) || (i && p->start_frame <= p[-1].start_frame))
            return FAIL(why, "seating place %d is malformed or out of order", i + 1);
        p->mode = (seat_mode)mode;
        p->covers = strtoull(fields_text(place, "covers"), NULL, 16);
    }
    return true;
}

static bool read_output(const json_t *value, output_route *route) {
    static const char *const numbers[] = {"gain", "delay_ms", "high_pass_hz", NULL};
    const double gain = fields_number_or_0(value, "gain"), delay_ms = fields_number_or_0(value, "delay_ms"),
                 cutoff_hz = fields_number_or_0(value, "high_pass_hz");
    double channels[2];
    if (!has_numbers(value, numbers) ||
        !fields_pair(json_object_get(value, "channels"), 0, ROUTING_MAX_OUTPUTS - 1, channels) || fabs(gain) > 1 ||
        delay_ms < 0 || delay_ms > ROUTING_MAX_DELAY_MS ||
        (cutoff_hz != 0 && (cutoff_hz < HIGH_PASS_MIN_HZ || cutoff_hz > HIGH_PASS_MAX_HZ)))
        return false;
    route->left_channel = (int)channels[0];
    route->right_channel = (int)channels[1];
    route->gain = (float)gain;
    route->high_pass_hz = (float)cutoff_hz;
    route->delay_frames = delay_ms * SONG_RATE / 1000;
    route->keep_awake = json_is_true(json_object_get(value, "keep_awake"));
    return true;
}

bool wire_read_routing(const json_t *own_part, routing *routes, failure *why) {
    json_t *outputs = NULL, *pins = json_object_get(own_part, "pins");
    if (!fields_list(own_part, "outputs", ROUTING_MAX_OUTPUTS, &outputs, why)) return false;
    memset(routes, 0, sizeof *routes);
    routes->output_count = (int)json_array_size(outputs);
    for (int i = 0; i < routes->output_count; i++)
        if (!read_output(json_array_get(outputs, i), &routes->outputs[i]))
            return FAIL(why, "output %d is malformed", i + 1);
    for (void *pair = json_object_iter(pins); pair; pair = json_object_iter_next(pins, pair)) {
        hash id;
        if (routes->song_count == ROUTING_MAX_SONGS || !hash_parse(json_object_iter_key(pair), &id))
            return FAIL(why, "\"pins\" must name at most %d songs by their ids", ROUTING_MAX_SONGS);
        routes->pins[routes->song_count].song_id = hash_prefix(&id);
        for (int i = 0; i < routes->output_count; i++) {
            const char *digits = json_string_value(json_array_get(json_object_get(pins, id.text), i));
            routes->pins[routes->song_count].layers[i] = digits ? strtoull(digits, NULL, 16) : 0;
        }
        routes->song_count++;
    }
    return true;
}
