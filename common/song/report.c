#include "song/report.h"

#include "song/importer/manifest.h"

static const char *stem_word(const song *packed, int arrangement, int layer) {
    for (int i = 0; i < song_shape_stem_count(&packed->shape, arrangement, layer); i++)
        if (song_segment(packed, arrangement, layer, i))
            return packed->stems[arrangement * packed->shape.layer_count + layer].channels == 1 ? "mono" : "stereo";
    return "silent";
}

static json_t *report_arrangement(const song *packed, int index) {
    const song_shape *shape = &packed->shape;
    json_t *stems = json_array();
    for (int i = 0; i < shape->layer_count; i++) json_array_append_new(stems, json_string(stem_word(packed, index, i)));
    const int bars = song_bars(packed, index);
    return json_pack("{ss sf so sf so}", "name", packed->arrangement_names[index], "seconds",
                     (double)shape->arrangements[index].frames / SONG_RATE, "bars",
                     bars ? json_integer(bars) : json_null(), "tail_seconds",
                     (double)shape->tail_frames[index] / SONG_RATE, "stems", stems);
}

static json_t *report_cues(const imported_song *imported) {
    json_t *cues = json_array();
    for (int i = 0; i < imported->packed->cue_count; i++) {
        const song *bank = imported->cues->packed;
        json_array_append_new(cues, json_pack("{ss sf ss}", "name", imported->packed->cue_names[i], "seconds",
                                              (double)bank->shape.arrangements[i].frames / SONG_RATE, "sound",
                                              stem_word(bank, i, 0)));
    }
    return cues;
}

/* What a song leaves to chance, and its free loops. */
static json_t *report_chance(const song *packed) {
    const song_shape *shape = &packed->shape;
    json_t *loops = json_array(), *scatter = manifest_scatter(packed);
    for (int i = 0; i < shape->layer_count; i++)
        json_array_append_new(loops, song_shape_is_free(shape, i)
                                         ? json_real((double)shape->free_loops[i].frames / SONG_RATE)
                                         : json_null());
    return json_pack("{so? so so}", "weights", shape->is_shuffled ? manifest_order(packed) : NULL, "free_seconds",
                     loops, "scatter", scatter ? scatter : json_array());
}

json_t *report_song(const imported_song *imported) {
    const song *packed = imported->packed;
    const song_shape *shape = &packed->shape;
    json_t *layers = json_array(), *arrangements = json_array(), *order = json_array();
    for (int i = 0; i < shape->layer_count; i++) json_array_append_new(layers, json_string(packed->layer_names[i]));
    for (int i = 0; i < shape->arrangement_count; i++)
        json_array_append_new(arrangements, report_arrangement(packed, i));
    for (int i = 0; i < shape->order_count; i++)
        json_array_append_new(order, json_string(packed->arrangement_names[shape->order[i]]));
    const bool timed = song_shape_has_tempo(shape);
    json_t *bpm = timed ? json_real(packed->bpm) : json_null();
    json_t *metre = timed ? json_sprintf("%d/%d", shape->beats_per_bar, packed->beat_unit) : json_null();
    json_t *report = json_pack("{ss ss? so so so so so sf sO sO sO?}", "title", packed->title, "artist", packed->artist,
                               "bpm", bpm, "metre", metre, "layers", layers, "arrangements", arrangements, "order",
                               order, "gain_db", packed->gain_db, "guesses", imported->guesses, "skipped",
                               imported->skipped, "layout", imported->layout);
    json_object_set_new(report, "cues", report_cues(imported));
    json_object_update_new(report, report_chance(packed));
    static const char *const told[] = {"unused_edits", "may_be_songs", "heard_downbeat", "last_bar"};
    for (size_t i = 0; i < sizeof told / sizeof *told; i++)
        json_object_set(report, told[i], json_object_get(imported->notes, told[i]));
    return report;
}
