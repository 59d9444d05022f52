#include "song/importer/manifest.h"

#include <float.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/song_fields.h"

/* jansson would write 124 as 124.0. */
static json_t *number(double value) { return value == (int)value ? json_integer((int)value) : json_real(value); }

static json_t *stem_json(const song *packed, int arrangement, int layer) {
    json_t *segments = json_array();
    for (int i = 0; i < song_shape_stored_count(&packed->shape, arrangement); i++) {
        const hash *name = song_segment(packed, arrangement, layer, i);
        json_array_append_new(segments, name ? json_string(name->text) : json_null());
    }
    const int channels = packed->stems[arrangement * packed->shape.layer_count + layer].channels;
    return json_pack("{si so}", "channels", channels, "segments", segments);
}

static json_t *packed_json(const song *packed) {
    json_t *arrangements = json_array();
    for (int i = 0; i < packed->shape.arrangement_count; i++) {
        const arrangement_shape *shape = &packed->shape.arrangements[i];
        json_t *stems = json_array();
        for (int layer = 0; layer < packed->shape.layer_count; layer++)
            json_array_append_new(stems, stem_json(packed, i, layer));
        json_t *tail = packed->shape.tail_frames[i] ? json_integer(packed->shape.tail_frames[i]) : NULL;
        json_array_append_new(arrangements,
                              json_pack("{sI si so* so}", "frames", (json_int_t)shape->frames, "segment_frames",
                                        shape->segment_frames, "tail_frames", tail, "stems", stems));
    }
    return json_pack("{so si so}", "gain_db", number(packed->gain_db), "guard_frames", packed->guard_frames,
                     "arrangements", arrangements);
}

/* NULL if the song names no arrangement for a race. */
static json_t *race_json(const song *packed) {
    json_t *race = NULL;
    for (int i = 0; i < SONG_RACE_MOMENTS; i++) {
        const int arrangement = packed->race_arrangements[i];
        if (arrangement < 0) continue;
        if (!race) race = json_object();
        json_object_set_new(race, SONG_RACE_KEYS[i], json_string(packed->arrangement_names[arrangement]));
    }
    return race;
}

static json_t *song_json(const song *packed) {
    const song_shape *shape = &packed->shape;
    const bool timed = song_shape_has_tempo(shape);
    json_t *layers = json_array(), *arrangements = json_array(), *order = shape->order_count ? json_array() : NULL;
    for (int i = 0; i < shape->layer_count; i++)
        json_array_append_new(layers, json_pack("{ss}", "name", packed->layer_names[i]));
    for (int i = 0; i < shape->arrangement_count; i++) {
        json_t *bars = timed ? json_integer(song_bars(packed, i)) : NULL;
        json_array_append_new(arrangements, json_pack("{ss so* so*}", "name", packed->arrangement_names[i], "bars",
                                                      bars, "section", shape->is_section[i] ? json_true() : NULL));
    }
    for (int i = 0; i < shape->order_count; i++)
        json_array_append_new(order, json_string(packed->arrangement_names[shape->order[i]]));
    json_t *bpm = timed ? number(packed->bpm) : NULL;
    json_t *metre = timed ? json_sprintf("%d/%d", shape->beats_per_bar, packed->beat_unit) : NULL;
    return json_pack("{si ss ss* so* so* so so so* so* so}", "version", SONG_FORMAT_VERSION, "title", packed->title,
                     "artist", packed->artist, "bpm", bpm, "metre", metre, "layers", layers, "arrangements",
                     arrangements, "order", order, "race", race_json(packed), "packed", packed_json(packed));
}

blob manifest_write(const song *packed) {
    json_t *root = song_json(packed);
    /* A tempo must read back to the last bit, but 123.4 should not become 123.40000000000001. */
    char *short_bpm = text_format("%.*g", DBL_DIG, packed->bpm);
    const int digits = strtod(short_bpm, NULL) == packed->bpm ? DBL_DIG : DBL_DECIMAL_DIG;
    char *text = memory_checked(json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(digits)));
    char *bytes = text_format("%s\n", text);
    free(text);
    free(short_bpm);
    json_decref(root);
    return (blob){bytes, strlen(bytes)};
}
