/* The readers of wire_overlays.h. Pages run these too, so they use only what web/shim/jansson.h has. */
#include <math.h>
#include <stdlib.h>

#include "net/wire_overlays.h"
#include "song/song_fields.h"

/* Well within what sums of frames can hold. */
static const double LATEST_FRAME = 0x1p51;

static double number_at(const json_t *list, int index) { return json_number_value(json_array_get(list, index)); }

static bool is_within(double number, double low, double high) { return number >= low && number <= high; }

static bool read_time(const json_t *object, const char *key, int64_t *frame, failure *why) {
    double number = 0;
    if (!fields_number(object, key, -LATEST_FRAME, LATEST_FRAME, &number, why)) return false;
    *frame = (int64_t)number;
    return true;
}

bool wire_read_style(const json_t *object, panning_style *style, failure *why) {
    double width_m = style->width_m, rolloff_db = style->rolloff_db;
    if (!fields_number(object, "width_m", 0, PANNING_MAX_WIDTH_M, &width_m, why) ||
        !fields_number(object, "rolloff_db", PANNING_MIN_ROLLOFF_DB, PANNING_MAX_ROLLOFF_DB, &rolloff_db, why))
        return false;
    *style = (panning_style){(float)width_m, (float)rolloff_db};
    return true;
}

bool wire_read_path(const json_t *value, sound_path *path, failure *why) {
    json_t *stops = NULL;
    path->style = PANNING_USUAL;
    if (!fields_list(value, "stops", PATH_MAX_STOPS, &stops, why) || !fields_flag(value, "loops", &path->loops, why) ||
        !read_time(value, "start", &path->start_frame, why) || !wire_read_style(value, &path->style, why))
        return false;
    path->count = (int)json_array_size(stops);
    for (int i = 0; i < path->count; i++) {
        const json_t *stop = json_array_get(stops, i);
        const double frame = number_at(stop, 0), x_m = number_at(stop, 1), y_m = number_at(stop, 2);
        if (!is_within(frame, i ? path->stops[i - 1].frame : 0, PATH_MAX_FRAMES) ||
            fmax(fabs(x_m), fabs(y_m)) > FLOOR_MAX_METRES)
            return FAIL(why, "stop %d of a path is malformed or out of order", i + 1);
        path->stops[i] = (path_stop){(int32_t)frame, {(float)x_m, (float)y_m}};
    }
    return true;
}

bool wire_read_cue(const json_t *value, cue *one, failure *why) {
    hash bank_id;
    if (!hash_parse(fields_text(value, "bank"), &bank_id)) return FAIL(why, "a cue must name its \"bank\"");
    one->bank_id = hash_prefix(&bank_id);
    one->outputs = json_object_get(value, "outputs") ? strtoull(fields_text(value, "outputs"), NULL, 16) : UINT64_MAX;
    return fields_int(value, "index", 0, SONG_MAX_CUES - 1, &one->index, why) &&
           read_time(value, "start", &one->start_frame, why) && read_time(value, "end", &one->end_frame, why) &&
           wire_read_path(json_object_get(value, "path"), &one->path, why);
}

bool wire_read_scene(const json_t *value, called_scene *called, hash *song_id, failure *why) {
    return (wire_read_entry(value, &called->entry, song_id) || FAIL(why, "a scene is malformed")) &&
           read_time(value, "end", &called->end_frame, why) &&
           fields_int(value, "fall", 0, TIMELINE_MAX_FADE_FRAMES, &called->fall_frames, why);
}

static bool read_layout(const json_t *value, const json_t *own_points, floor_plan *floor, failure *why) {
    json_t *points = NULL;
    floor->style = PANNING_USUAL;
    if (!fields_list(value, "points", PANNING_MAX_POINTS, &points, why)) return false;
    floor->layout.count = (int)json_array_size(points);
    for (int i = 0; i < floor->layout.count; i++) {
        floor_point point;
        if (!song_fields_point(json_array_get(points, i), &point))
            return FAIL(why, "point %d of the floor is malformed", i + 1);
        floor->layout.x_m[i] = point.x_m;
        floor->layout.y_m[i] = point.y_m;
    }
    for (int i = 0; i < ROUTING_MAX_OUTPUTS; i++) {
        const double number = number_at(own_points, i);
        floor->point_of[i] = is_within(number, 1, floor->layout.count) ? (uint16_t)number : 0;
    }
    return wire_read_style(value, &floor->style, why);
}

bool wire_read_floor(const json_t *value, const json_t *own_points, floor_plan *floor, failure *why) {
    json_t *paths = NULL, *songs = json_object_get(value, "layers");
    floor->exists = value;
    if (!value || !own_points) return true;
    if (!read_layout(value, own_points, floor, why) || !fields_list(value, "paths", FLOOR_MAX_PATHS, &paths, why))
        return false;
    floor->path_count = (int)json_array_size(paths);
    for (int i = 0; i < floor->path_count; i++)
        if (!wire_read_path(json_array_get(paths, i), &floor->paths[i], why)) return false;
    for (void *pair = json_object_iter(songs); pair; pair = json_object_iter_next(songs, pair), floor->song_count++) {
        hash id;
        if (floor->song_count == ROUTING_MAX_SONGS || !hash_parse(json_object_iter_key(pair), &id))
            return FAIL(why, "the floor's \"layers\" must name at most %d songs by their ids", ROUTING_MAX_SONGS);
        floor->songs[floor->song_count].song_id = hash_prefix(&id);
        for (int layer = 0; layer < SONG_MAX_LAYERS; layer++) {
            const double number = number_at(json_object_get(songs, id.text), layer);
            if (!is_within(number, 1, floor->path_count) || !floor->paths[(int)number - 1].count) continue;
            floor->songs[floor->song_count].layers |= (layer_set)1 << layer;
            floor->songs[floor->song_count].path_of[layer] = (uint8_t)(number - 1);
        }
    }
    return true;
}

static bool read_item(const json_t *value, int song_count, playlist_item *item, uint8_t *song_number) {
    const double number = number_at(value, 0), first = number_at(value, 1), second = number_at(value, 2);
    const double longest = (double)PLAYLIST_MAX_PAUSE_S * SONG_RATE;
    if (number == 0 && (first == 0 || is_within(first, PLAYLIST_MIN_FRAMES, longest)) &&
        is_within(second, 0, longest)) {
        item->pause_frames = (int64_t)first;
        item->pause_spread_frames = (int64_t)second;
        return true;
    }
    if (!is_within(number, 1, song_count) || !is_within(first, -1, SONG_MAX_ARRANGEMENTS) ||
        !is_within(second, 1, PLAYLIST_MAX_REPEAT))
        return false;
    *song_number = (uint8_t)number;
    item->arrangement = (int)first;
    item->repeat = (int)second;
    return true;
}

static bool read_ids(const json_t *object, const char *key, int most, hash *ids, int *count, failure *why) {
    json_t *list = NULL;
    if (!fields_list(object, key, most - *count, &list, why)) return false;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!hash_parse(json_string_value(json_array_get(list, i)), &ids[(*count)++]))
            return FAIL(why, "\"%s\" must list songs by their ids", key);
    return true;
}

static bool read_playlist(const json_t *value, const timeline *line, state_playlist *rest, failure *why) {
    playlist *list = &rest->list;
    json_t *items = NULL;
    int song_count = 0;
    if (!read_ids(value, "songs", ROUTING_MAX_SONGS, rest->song_ids, &song_count, why) ||
        !fields_list(value, "items", PLAYLIST_MAX_ITEMS, &items, why))
        return false;
    if (!items) return true;
    list->count = (int)json_array_size(items);
    for (int i = 0; i < list->count; i++)
        if (!read_item(json_array_get(items, i), song_count, &rest->items[i], &rest->song_of[i]))
            return FAIL(why, "item %d of the playlist is malformed", i + 1);
    list->seed = (uint32_t)wire_read_frame(value, "seed");
    list->round = (uint32_t)wire_read_frame(value, "round");
    return fields_int(value, "overlap", 0, TIMELINE_MAX_FADE_FRAMES, &list->overlap_frames, why) &&
           fields_flag(value, "shuffled", &list->is_shuffled, why) &&
           fields_int(value, "next", 0, list->count - 1, &list->next, why) &&
           read_time(value, "start", &list->next_frame, why) &&
           ((line->count && list->next_frame > line->entries[line->count - 1].start_frame) ||
            FAIL(why, "the playlist must go on after the timeline"));
}

bool wire_read_overlays(const json_t *shared, const json_t *own, state_sound *sound, failure *why) {
    score *music = &sound->music;
    json_t *cues = NULL, *scenes = NULL;
    if (!read_ids(shared, "cue_banks", SCORE_MAX_STANDBY, sound->standby_ids, &music->standby_count, why)) return false;
    for (int i = 0; i < music->standby_count; i++) music->standby[i].is_bank = true;
    if (!read_ids(shared, "standby", SCORE_MAX_STANDBY, sound->standby_ids, &music->standby_count, why) ||
        !fields_list(own, "cues", OVERLAYS_MAX_CUES, &cues, why) ||
        !fields_list(shared, "scenes", OVERLAYS_MAX_SCENES, &scenes, why))
        return false;
    music->over.cue_count = (int)json_array_size(cues);
    music->over.scene_count = (int)json_array_size(scenes);
    for (int i = 0; i < music->over.cue_count; i++)
        if (!wire_read_cue(json_array_get(cues, i), &music->over.cues[i], why)) return false;
    for (int i = 0; i < music->over.scene_count; i++)
        if (!wire_read_scene(json_array_get(scenes, i), &music->over.scenes[i], &sound->scene_song_ids[i], why))
            return false;
    return wire_read_floor(json_object_get(shared, "floor"), json_object_get(own, "floor_points"), &music->floor,
                           why) &&
           read_playlist(json_object_get(shared, "playlist"), &music->timeline, &sound->rest, why);
}
