#include "song/importer/manifest.h"

#include <float.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/song_fields.h"

/* jansson would write 124 as 124.0. */
static json_t *number(double value) { return value == (int)value ? json_integer((int)value) : json_real(value); }

static json_t *stem_json(const song *packed, int arrangement, int layer) {
    json_t *segments = json_array();
    for (int i = 0; i < song_shape_stem_count(&packed->shape, arrangement, layer); i++) {
        const hash *name = song_segment(packed, arrangement, layer, i);
        json_array_append_new(segments, name ? json_string(name->text) : json_null());
    }
    const int channels = packed->stems[arrangement * packed->shape.layer_count + layer].channels;
    return json_pack("{si so}", "channels", channels, "segments", segments);
}

/* NULL if no layer is free. */
static json_t *free_loops_json(const song_shape *shape) {
    json_t *loops = json_array();
    bool has_any = false;
    for (const arrangement_shape *loop = shape->free_loops; loop < shape->free_loops + shape->layer_count; loop++) {
        has_any |= loop->frames > 0;
        json_array_append_new(loops, loop->frames ? json_pack("{sI si}", "frames", (json_int_t)loop->frames,
                                                              "segment_frames", loop->segment_frames)
                                                  : json_null());
    }
    if (has_any) return loops;
    json_decref(loops);
    return NULL;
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
    return json_pack("{so si ss* so* so}", "gain_db", number(packed->gain_db), "guard_frames", packed->guard_frames,
                     "cue_bank", packed->cue_count ? packed->cue_bank.text : NULL, "free_loops",
                     free_loops_json(&packed->shape), "arrangements", arrangements);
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

json_t *manifest_order(const song *packed) {
    const song_shape *shape = &packed->shape;
    json_t *order = !shape->order_count ? NULL : shape->is_shuffled ? json_object() : json_array();
    for (int i = 0; i < shape->order_count; i++) {
        const char *name = packed->arrangement_names[shape->order[i]];
        if (shape->is_shuffled)
            json_object_set_new(order, name, json_integer(json_integer_value(json_object_get(order, name)) + 1));
        else
            json_array_append_new(order, json_string(name));
    }
    return order;
}

/* To a thousandth, or the float that held -3.1 would be written as -3.09999990463257. */
static json_t *pair_json(float first, float second) {
    return json_pack("[oo]", number(round(first * 1e3) / 1e3), number(round(second * 1e3) / 1e3));
}

static json_t *rule_json(const song *packed, const scatter_rule *rule) {
    json_t *cues = json_array();
    for (int i = 0; i < packed->cue_count; i++)
        if (rule->cues >> i & 1) json_array_append_new(cues, json_string(packed->cue_names[i]));
    const floor_point *corners = rule->corners;
    json_t *area =
        rule->where == SCATTER_IN_AREA
            ? json_pack("[oo]", pair_json(corners[0].x_m, corners[0].y_m), pair_json(corners[1].x_m, corners[1].y_m))
            : json_string(rule->where == SCATTER_ANYWHERE ? "anywhere" : "everywhere");
    return json_pack("{so s[oo] so so}", "cues", cues, "every_s", number((double)rule->shortest_gap_frames / SONG_RATE),
                     number((double)rule->longest_gap_frames / SONG_RATE), "gain_db",
                     pair_json(rule->least_gain_db, rule->most_gain_db), "area", area);
}

json_t *manifest_scatter(const song *packed) {
    json_t *rules = packed->shape.scatter_count ? json_array() : NULL;
    for (int i = 0; i < packed->shape.scatter_count; i++)
        json_array_append_new(rules, rule_json(packed, &packed->shape.scatters[i]));
    return rules;
}

static json_t *song_json(const song *packed) {
    const song_shape *shape = &packed->shape;
    const bool timed = song_shape_has_tempo(shape);
    json_t *layers = json_array(), *arrangements = json_array(), *cues = packed->cue_count ? json_array() : NULL;
    for (int i = 0; i < shape->layer_count; i++)
        json_array_append_new(layers, json_pack("{ss}", "name", packed->layer_names[i]));
    for (int i = 0; i < shape->arrangement_count; i++) {
        json_t *bars = timed ? json_integer(song_bars(packed, i)) : NULL;
        json_array_append_new(arrangements, json_pack("{ss so* so*}", "name", packed->arrangement_names[i], "bars",
                                                      bars, "section", shape->is_section[i] ? json_true() : NULL));
    }
    for (int i = 0; i < packed->cue_count; i++)
        json_array_append_new(cues, json_pack("{ss}", "name", packed->cue_names[i]));
    json_t *bpm = timed ? number(packed->bpm) : NULL;
    json_t *metre = timed ? json_sprintf("%d/%d", shape->beats_per_bar, packed->beat_unit) : NULL;
    return json_pack("{si ss ss* so* so* so so so* so* so* so* so}", "version", SONG_FORMAT_VERSION, "title",
                     packed->title, "artist", packed->artist, "bpm", bpm, "metre", metre, "layers", layers,
                     "arrangements", arrangements, "order", manifest_order(packed), "race", race_json(packed), "cues",
                     cues, "scatter", manifest_scatter(packed), "packed", packed_json(packed));
}

blob manifest_format(const json_t *root) {
    const double bpm = fields_number_or_0(root, "bpm");
    /* A tempo must read back to the last bit, but 123.4 should not become 123.40000000000001. */
    char *short_bpm = text_format("%.*g", DBL_DIG, bpm);
    const int digits = strtod(short_bpm, NULL) == bpm ? DBL_DIG : DBL_DECIMAL_DIG;
    char *text = memory_checked(json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(digits)));
    char *bytes = text_format("%s\n", text);
    free(text);
    free(short_bpm);
    return (blob){bytes, strlen(bytes)};
}

blob manifest_write(const song *packed) {
    json_t *root = song_json(packed);
    const blob written = manifest_format(root);
    json_decref(root);
    return written;
}
