/* Reads the packed form of song.json. Pages run this too, so it uses only what web/shim/jansson.h has. */
#include <sys/param.h>

#include "os/memory.h"
#include "song/song.h"
#include "song/song_fields.h"

static bool read_tempo(const json_t *root, song *packed, failure *why) {
    song_shape *shape = &packed->shape;
    if (!fields_number(root, "bpm", SONG_MIN_BPM, SONG_MAX_BPM, &packed->bpm, why) ||
        !song_fields_metre(root, &shape->beats_per_bar, &packed->beat_unit, why))
        return false;
    if ((packed->bpm > 0) != song_shape_has_tempo(shape)) return FAIL(why, "\"bpm\" and \"metre\" need each other");
    shape->beat_frames = packed->bpm > 0 ? song_shape_beat_frames(packed->bpm, packed->beat_unit) : 1;
    return true;
}

static bool read_layers(const json_t *root, song *packed, failure *why) {
    static const char *const keys[] = {"name", NULL};
    json_t *layers = NULL;
    if (!fields_list(root, "layers", SONG_MAX_LAYERS, &layers, why)) return false;
    packed->shape.layer_count = (int)json_array_size(layers);
    for (int i = 0; i < packed->shape.layer_count; i++) {
        json_t *layer = json_array_get(layers, i);
        if (!fields_check_keys(layer, keys, 1, why) || !fields_name(layer, "name", &packed->layer_names[i], why))
            return FAIL(why, "layer %d: %s", i + 1, why->text);
    }
    return fields_check_distinct(packed->layer_names, packed->shape.layer_count, "layers", why);
}

static bool read_arrangements(const json_t *root, song *packed, failure *why) {
    static const char *const timed_keys[] = {"name", "bars", "section", NULL}, *const free_keys[] = {"name", NULL};
    song_shape *shape = &packed->shape;
    const bool timed = song_shape_has_tempo(shape);
    json_t *arrangements = NULL;
    if (!fields_list(root, "arrangements", SONG_MAX_ARRANGEMENTS, &arrangements, why)) return false;
    shape->arrangement_count = (int)json_array_size(arrangements);
    for (int i = 0; i < shape->arrangement_count; i++) {
        json_t *arrangement = json_array_get(arrangements, i);
        int bars = 0;
        if (!fields_check_keys(arrangement, timed ? timed_keys : free_keys, timed ? 2 : 1, why) ||
            !fields_name(arrangement, "name", &packed->arrangement_names[i], why) ||
            !fields_flag(arrangement, "section", &shape->is_section[i], why) ||
            !fields_int(arrangement, "bars", 1, SONG_MAX_BARS, &bars, why))
            return FAIL(why, "arrangement %d: %s", i + 1, why->text);
        shape->arrangements[i].beats = (int64_t)bars * shape->beats_per_bar;
    }
    return fields_check_distinct(packed->arrangement_names, shape->arrangement_count, "arrangements", why);
}

static bool read_stem(json_t *object, int segment_count, song_stem *stem, failure *why) {
    static const char *const keys[] = {"channels", "segments", NULL};
    if (!fields_check_keys(object, keys, 2, why) || !fields_int(object, "channels", 1, 2, &stem->channels, why))
        return false;
    const json_t *segments = json_object_get(object, "segments");
    if (json_array_size(segments) != (size_t)segment_count)
        return FAIL(why, "\"segments\" must be a list of %d", segment_count);
    stem->segments = memory_new(segment_count, sizeof *stem->segments);
    for (int i = 0; i < segment_count; i++) {
        const json_t *name = json_array_get(segments, i);
        if (!json_is_null(name) && !hash_parse(json_string_value(name), &stem->segments[i]))
            return FAIL(why, "segment %d must be null or %d hexadecimal digits", i + 1, HASH_DIGITS);
    }
    return true;
}

static bool read_frames(const json_t *object, arrangement_shape *shape, failure *why) {
    int frames = 0;
    if (!fields_int(object, "frames", SONG_MIN_FRAMES, SONG_MAX_FRAMES, &frames, why) ||
        !fields_int(object, "segment_frames", SONG_MIN_FRAMES, SONG_MAX_SEGMENT_FRAMES, &shape->segment_frames, why))
        return false;
    shape->frames = frames;
    return (frames - 1) % shape->segment_frames + 1 >= SONG_MIN_FRAMES ||
           FAIL(why, "\"segment_frames\" leaves a last segment of under %d frames", SONG_MIN_FRAMES);
}

static bool read_lengths(const json_t *object, song *packed, int index, failure *why) {
    arrangement_shape *arrangement = &packed->shape.arrangements[index];
    if (!read_frames(object, arrangement, why)) return false;
    if (!song_shape_has_tempo(&packed->shape)) arrangement->beats = arrangement->frames;
    if (song_shape_frame_of_beat(&packed->shape, arrangement->beats) != arrangement->frames)
        return FAIL(why, "\"frames\" disagrees with the tempo and bars; to change those, pack the song again");
    return fields_int(object, "tail_frames", SONG_MIN_FRAMES, (int)MIN(arrangement->frames, SONG_MAX_TAIL_FRAMES),
                      &packed->shape.tail_frames[index], why);
}

static bool read_free_loops(const json_t *loops, song_shape *shape, failure *why) {
    static const char *const keys[] = {"frames", "segment_frames", NULL};
    if (loops && json_array_size(loops) != (size_t)shape->layer_count)
        return FAIL(why, "\"free_loops\" must list one for each layer");
    for (int i = 0; loops && i < shape->layer_count; i++) {
        json_t *loop = json_array_get(loops, i);
        if (!json_is_null(loop) &&
            (!fields_check_keys(loop, keys, 2, why) || !read_frames(loop, &shape->free_loops[i], why)))
            return FAIL(why, "free loop %d: %s", i + 1, why->text);
    }
    return true;
}

static bool read_cues(const json_t *root, song *packed, failure *why) {
    static const char *const keys[] = {"name", NULL};
    json_t *cues = NULL;
    if (!fields_list(root, "cues", SONG_MAX_CUES, &cues, why)) return false;
    packed->cue_count = (int)json_array_size(cues);
    for (int i = 0; i < packed->cue_count; i++) {
        json_t *cue = json_array_get(cues, i);
        if (!fields_check_keys(cue, keys, 1, why) || !fields_name(cue, "name", &packed->cue_names[i], why))
            return FAIL(why, "cue %d: %s", i + 1, why->text);
    }
    if (cues && !hash_parse(fields_text(json_object_get(root, "packed"), "cue_bank"), &packed->cue_bank))
        return FAIL(why, "\"cues\" needs a \"cue_bank\" in \"packed\"; to add cues, pack the song again");
    if (cues) packed->shape.cue_bank_id = MAX(hash_prefix(&packed->cue_bank), 1);
    return fields_check_distinct(packed->cue_names, packed->cue_count, "cues", why);
}

static bool read_packed_arrangement(json_t *object, song *packed, int index, failure *why) {
    static const char *const keys[] = {"frames", "segment_frames", "stems", "tail_frames", NULL};
    if (!fields_check_keys(object, keys, 3, why) || !read_lengths(object, packed, index, why)) return false;
    const int layer_count = packed->shape.layer_count;
    const json_t *stems = json_object_get(object, "stems");
    if (json_array_size(stems) != (size_t)layer_count) return FAIL(why, "\"stems\" must list one for each layer");
    for (int i = 0; i < layer_count; i++)
        if (!read_stem(json_array_get(stems, i), song_shape_stem_count(&packed->shape, index, i),
                       &packed->stems[index * layer_count + i], why))
            return FAIL(why, "stem %d: %s", i + 1, why->text);
    return true;
}

static bool read_packed(json_t *object, song *packed, failure *why) {
    static const char *const keys[] = {"gain_db", "guard_frames", "arrangements", "free_loops", "cue_bank", NULL};
    const song_shape *shape = &packed->shape;
    if (!fields_check_keys(object, keys, 3, why) ||
        !fields_number(object, "gain_db", -SONG_MAX_GAIN_DB, SONG_MAX_GAIN_DB, &packed->gain_db, why) ||
        !fields_int(object, "guard_frames", SONG_JOIN_FRAMES, SONG_RATE, &packed->guard_frames, why) ||
        !read_free_loops(json_object_get(object, "free_loops"), &packed->shape, why))
        return false;
    const json_t *arrangements = json_object_get(object, "arrangements");
    if (json_array_size(arrangements) != (size_t)shape->arrangement_count)
        return FAIL(why, "\"arrangements\" must list one for each arrangement");
    packed->stems = memory_new(shape->arrangement_count * shape->layer_count, sizeof *packed->stems);
    for (int i = 0; i < shape->arrangement_count; i++)
        if (!read_packed_arrangement(json_array_get(arrangements, i), packed, i, why))
            return FAIL(why, "arrangement %d: %s", i + 1, why->text);
    return true;
}

static bool read_song(json_t *root, song *packed, failure *why) {
    static const char *const keys[] = {"packed", "title", "layers", "arrangements", "version", "bpm", "metre",
                                       "order",  "race",  "artist", "cues",         "scatter", NULL};
    if (!fields_check_keys(root, keys, 4, why) || !fields_name(root, "title", &packed->title, why) ||
        !fields_name(root, "artist", &packed->artist, why) || !read_tempo(root, packed, why) ||
        !read_layers(root, packed, why) || !read_arrangements(root, packed, why) ||
        !song_fields_order(root, packed, why) || !song_fields_race(root, packed, why) ||
        !read_cues(root, packed, why) || !song_fields_scatter(root, packed, why))
        return false;
    return read_packed(json_object_get(root, "packed"), packed, why) || FAIL(why, "\"packed\": %s", why->text);
}

song *song_read(json_t *manifest, const hash *id, failure *why) {
    song *packed = memory_new(1, sizeof *packed);
    if (!read_song(manifest, packed, why)) {
        song_free(packed);
        return NULL;
    }
    packed->id = *id;
    packed->shape.id = hash_prefix(id) ? hash_prefix(id) : 1;
    return packed;
}

song *song_parse(const char *manifest, size_t size, failure *why) {
    if (size > SONG_MAX_MANIFEST_BYTES) {
        failure_set(why, "larger than the limit of %d MB", SONG_MAX_MANIFEST_BYTES >> 20);
        return NULL;
    }
    json_t *root = song_fields_load(manifest, size, why);
    if (!root) return NULL;
    const hash id = hash_of(manifest, size);
    song *packed = song_read(root, &id, why);
    json_decref(root);
    return packed;
}
