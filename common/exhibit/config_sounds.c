/* A session's sounds that have a place on the floor plan, and its scenes. */
#include <strings.h>

#include "core/dsp/sound_bank.h"
#include "exhibit/config_reader.h"
#include "net/wire_overlays.h"
#include "os/memory.h"
#include "song/song_fields.h"

static const double SHORTEST_S = 0.1;

static bool read_point(const json_t *value, floor_point *point, failure *why) {
    return song_fields_point(value, point) ||
           FAIL(why, "a point must be [x, y] in metres, each from -%d to %d", FLOOR_MAX_METRES, FLOOR_MAX_METRES);
}

bool config_read_place(const json_t *object, config_place *place, failure *why) {
    json_t *position = json_object_get(object, "position"), *path = NULL;
    if (!fields_list(object, "path", PATH_MAX_POINTS, &path, why)) return false;
    if (position && path) return FAIL(why, "a sound has a \"position\" or a \"path\", not both");
    if (position || path) place->count = path ? (int)json_array_size(path) : 1;
    for (int i = 0; (position || path) && i < place->count; i++)
        if (!read_point(path ? json_array_get(path, i) : position, &place->points[i], why))
            return FAIL(why, "\"%s\": %s", path ? "path" : "position", why->text);
    return fields_number(object, "seconds", SHORTEST_S, (double)PATH_MAX_FRAMES / SONG_RATE, &place->seconds, why) &&
           wire_read_style(object, &place->style, why);
}

static bool is_built_in_cue(const char *name) {
    for (const char *const *sprite = SOUND_NAMES + SOUND_COUNTDOWN; *sprite; sprite++)
        if (strcasecmp(*sprite, name) == 0) return true;
    return strcasecmp(name, "engine") == 0;
}

bool config_check_sound(const char *name, const config_songs *songs, failure *why) {
    if (is_built_in_cue(name)) return true;
    for (int i = 0; songs->at(i); i++)
        if (song_find_layer(songs->at(i), name) >= 0 ||
            fields_find_name(songs->at(i)->cue_names, songs->at(i)->cue_count, name) >= 0)
            return true;
    return FAIL_AS(why, "unknown_layer", "no song has a layer or a cue called \"%.64s\"", name);
}

static bool read_sound(config_reader *reader, json_t *object, const config_session *within, config_sound *read) {
    static const char *const KEYS[] = {"name", "position", "path", "seconds", "width_m", "rolloff_db", "object", NULL};
    *read = (config_sound){.object = object, .place.style = within->style};
    if (!config_check_keys(reader, object, KEYS, 1) || !config_read_text(reader, object, "name", &read->name) ||
        (reader->checks.songs && !config_check_sound(read->name, reader->checks.songs, reader->why)) ||
        !fields_int(object, config_at(reader, object, "object"), 1, CONFIG_MAX_OBJECT, &read->adm_object, reader->why))
        return false;
    config_at(reader, object, "name");
    for (const config_sound *earlier = within->sounds; earlier < read; earlier++) {
        if (strcasecmp(earlier->name, read->name) == 0)
            return FAIL(reader->why, "two sounds are called \"%s\"", read->name);
        if (read->adm_object && earlier->adm_object == read->adm_object)
            return FAIL(reader->why, "\"object\": \"%s\" is object %d too", earlier->name, read->adm_object);
    }
    return config_read_place(object, &read->place, reader->why) ||
           FAIL(reader->why, "%s: %s", read->name, reader->why->text);
}

bool config_read_sounds(config_reader *reader, json_t *object, config_session *read) {
    read->style = PANNING_USUAL;
    config_at(reader, object, "rolloff_db");
    if (!wire_read_style(object, &read->style, reader->why) ||
        !config_read_count(reader, object, "sounds", CONFIG_MAX_SOUNDS, &read->sound_count))
        return false;
    read->sounds = memory_new(read->sound_count + 1, sizeof *read->sounds);
    for (int i = 0; i < read->sound_count; i++)
        if (!read_sound(reader, json_array_get(json_object_get(object, config_at(reader, object, "sounds")), i), read,
                        &read->sounds[i]))
            return false;
    return true;
}

bool config_read_scene_times(const json_t *object, config_scene *read, failure *why) {
    return fields_number(object, "seconds", SHORTEST_S, CONFIG_MAX_SCENE_S, &read->seconds, why) &&
           fields_number(object, "fade_s", 0, (double)TIMELINE_MAX_FADE_FRAMES / SONG_RATE, &read->fade_s, why);
}

static bool check_arrangement(config_reader *reader, const char *name) {
    const config_songs *songs = reader->checks.songs;
    for (int i = 0; songs && songs->at(i); i++)
        if (song_find_arrangement(songs->at(i), name, reader->why) >= 0) return true;
    return !songs ||
           FAIL(reader->why,
                "no song has an arrangement called \"%.64s\"; give the scene a \"song\" or an \"arrangement\"", name);
}

static bool read_scene(config_reader *reader, json_t *object, const config_session *within, config_scene *read) {
    static const char *const KEYS[] = {"name", "song", "arrangement", "seconds", "fade_s", NULL};
    read->fade_s = CONFIG_USUAL_SCENE_FADE_S;
    if (!config_check_keys(reader, object, KEYS, 1) || !config_read_text(reader, object, "song", &read->song) ||
        !config_read_text(reader, object, "arrangement", &read->arrangement) ||
        !config_read_text(reader, object, "name", &read->name) || !config_read_scene_times(object, read, reader->why))
        return false;
    for (const config_scene *earlier = within->scenes; earlier < read; earlier++)
        if (strcasecmp(earlier->name, read->name) == 0)
            return FAIL(reader->why, "two scenes are called \"%s\"", read->name);
    if (!read->song && !read->arrangement) read->arrangement = read->name;
    return read->song ? config_check_song(reader, object, read->song, read->arrangement)
                      : check_arrangement(reader, read->arrangement);
}

static bool is_first_with_its_song(const config_session *within, const config_scene *one) {
    for (const config_scene *earlier = within->scenes; one->song && earlier < one; earlier++)
        if (earlier->song && strcasecmp(earlier->song, one->song) == 0) return false;
    return one->song;
}

bool config_read_scenes(config_reader *reader, json_t *object, config_session *read) {
    if (!config_read_count(reader, object, "scenes", CONFIG_MAX_SCENES, &read->scene_count)) return false;
    read->scenes = memory_new(read->scene_count + 1, sizeof *read->scenes);
    for (int i = 0, songs = 0; i < read->scene_count; i++) {
        if (!read_scene(reader, json_array_get(json_object_get(object, config_at(reader, object, "scenes")), i), read,
                        &read->scenes[i]))
            return false;
        if ((songs += is_first_with_its_song(read, &read->scenes[i])) > CONFIG_MAX_SCENE_SONGS)
            return FAIL(reader->why, "\"scenes\" may name at most %d songs; make the rest arrangements of those",
                        CONFIG_MAX_SCENE_SONGS);
    }
    return true;
}
