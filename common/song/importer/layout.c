/* Names the song's layers and arrangements, and gives each stem its tracks. */
#include "song/importer/layout.h"

#include <string.h>

#include "os/memory.h"
#include "song/importer/names.h"
#include "song/song_fields.h"

/* A piece that is cut up plays through as it was written, unless song.json has an order. */
static void order_cut_sections(draft *work) {
    song_shape *shape = &work->packed->shape;
    if (!recipe_cuts(&work->wishes) || json_object_get(work->wishes.root, "order") || shape->arrangement_count < 2)
        return;
    for (; shape->order_count < shape->arrangement_count; shape->order_count++)
        shape->order[shape->order_count] = (uint8_t)shape->order_count;
}

static bool name_song(draft *work, failure *why) {
    const recipe *wishes = &work->wishes;
    song *packed = work->packed;
    const int layers = packed->shape.layer_count = wishes->layer_count;
    const int arrangements = packed->shape.arrangement_count = wishes->arrangement_count;
    const audio_hints *tags = work->is_finished_song ? &draft_next_track(work, NULL)->format.hints : &(audio_hints){0};
    packed->title = draft_fit_name(wishes->title ? wishes->title : *tags->title ? tags->title : work->title);
    if (wishes->artist || *tags->artist)
        packed->artist = draft_fit_name(wishes->artist ? wishes->artist : tags->artist);
    layout_follow_renames(work);
    for (int i = 0; i < layers; i++) packed->layer_names[i] = draft_fit_name(wishes->layers[i].name);
    for (int i = 0; i < arrangements; i++) packed->arrangement_names[i] = draft_fit_name(wishes->arrangements[i].name);
    packed->stems = memory_new(layers * arrangements, sizeof *packed->stems);
    work->stems = memory_new(layers * arrangements, sizeof *work->stems);
    return (fields_check_distinct(packed->layer_names, layers, "layers", why) ||
            recipe_blame(wishes, "layers", -1, why)) &&
           (fields_check_distinct(packed->arrangement_names, arrangements, "arrangements", why) ||
            recipe_blame(wishes, "arrangements", -1, why)) &&
           (song_fields_order(wishes->root, packed, why) || recipe_blame(wishes, "order", -1, why)) &&
           (song_fields_race(wishes->root, packed, why) || recipe_blame(wishes, "race", -1, why));
}

static bool add_part(draft *work, int arrangement, int layer, const track *added, failure *why) {
    draft_stem *stem = draft_stem_at(work, arrangement, layer);
    for (int i = 0; i < stem->part_count; i++) {
        const track *other = stem->parts[i].source;
        if (names_equal(other->bare_name, added->bare_name) && strcmp(other->file_name, added->file_name) != 0)
            return FAIL(why, "%s: %s and %s are both the layer \"%s\"; remove one, or list it in \"skip\"", work->label,
                        other->file, added->file, work->packed->layer_names[layer]);
    }
    stem->parts = memory_resize(stem->parts, stem->part_count + 1, sizeof *stem->parts);
    stem->parts[stem->part_count++] = (draft_part){.source = added};
    if (added->is_stereo || added->side) work->packed->stems[stem - work->stems].channels = 2;
    return true;
}

static bool place_track(draft *work, int arrangement, const track *each, failure *why) {
    const uint64_t layers = recipe_layers_of(&work->wishes, each);
    for (int i = 0; i < work->wishes.layer_count; i++)
        if (layers >> i & 1 && !add_part(work, arrangement, i, each, why)) return false;
    return true;
}

bool draft_lay_out(draft *work, failure *why) {
    if (!layout_find_arrangements(work, why) || !layout_find_layers(work, why) || !name_song(work, why)) return false;
    order_cut_sections(work);
    for (int i = 0; i < draft_stem_count(work); i++) work->packed->stems[i].channels = 1;
    for (int i = 0; i < work->wishes.arrangement_count; i++) {
        int count = 0;
        DRAFT_EACH_TRACK (each, work) {
            if (!names_equal(each->folder, work->wishes.arrangements[i].folder)) continue;
            if (++count > DRAFT_MAX_OPEN_TRACKS)
                return FAIL(why, "%s: %s has more than the limit of %d tracks", work->label,
                            work->packed->arrangement_names[i], DRAFT_MAX_OPEN_TRACKS);
            if (!place_track(work, i, each, why)) return false;
        }
    }
    return true;
}

static json_t *describe_layer(const draft *work, int layer) {
    const recipe_layer *listed = &work->wishes.layers[layer];
    json_t *seen = json_object(), *files = json_array();
    for (int arrangement = 0; arrangement < work->wishes.arrangement_count; arrangement++) {
        const draft_stem *stem = draft_stem_at(work, arrangement, layer);
        for (int i = 0; i < stem->part_count; i++) {
            const char *name = stem->parts[i].source->name;
            if (!json_object_get(seen, name)) json_array_append_new(files, json_string(name));
            json_object_set_new(seen, name, json_true());
        }
    }
    /* So that the next edit keeps those that are missing for now. */
    for (size_t i = 0; json_object_get(work->edits, "layers") && i < json_array_size(listed->files); i++) {
        json_t *one = json_pack("[O]", json_array_get(listed->files, i));
        bool found = false;
        DRAFT_EACH_TRACK (each, work) found = found || recipe_names(one, each);
        if (!found) json_array_extend(files, one);
        json_decref(one);
    }
    json_decref(seen);
    return json_pack("{ss so so* so* so*}", "name", work->packed->layer_names[layer], "files", files, "bitrate",
                     listed->bitrate_kbps ? json_integer(listed->bitrate_kbps) : NULL, "repeat",
                     listed->repeats ? json_boolean(listed->repeats == WISH_YES) : NULL, "free",
                     listed->runs_free ? json_boolean(listed->runs_free == WISH_YES) : NULL);
}

json_t *draft_describe_layout(const draft *work) {
    const recipe *wishes = &work->wishes;
    json_t *layers = json_array(), *arrangements = json_array();
    for (int i = 0; i < wishes->layer_count; i++) json_array_append_new(layers, describe_layer(work, i));
    for (const recipe_arrangement *each = wishes->arrangements; each < wishes->arrangements + wishes->arrangement_count;
         each++)
        json_array_append_new(arrangements, json_pack("{ss ss so* so*}", "name", each->name, "folder", each->folder,
                                                      "start_bar", each->is_cut ? json_integer(each->start_bar) : NULL,
                                                      "bars", each->bars ? json_integer(each->bars) : NULL));
    return json_pack("{so so sO* so*}", "layers", layers, "arrangements", arrangements, "keep", wishes->keep,
                     "downbeat",
                     wishes->has_downbeat || work->downbeat_seconds > 0 ? json_real(work->downbeat_seconds) : NULL);
}
