/* Whatever was typed has an effect or gets a message. */
#include "song/importer/draft.h"

static void check_names(draft *work, const char *key, const json_t *names) {
    for (size_t i = 0; !work->member && i < json_array_size(names); i++) {
        json_t *one = json_pack("[O]", json_array_get(names, i));
        bool found = false;
        for (int k = 0; !found && k < work->track_count; k++) found = recipe_names(one, &work->tracks[k]);
        if (!found)
            draft_unused(work, key, "\"%s\" in \"%s\" matches no audio file", json_string_value(json_array_get(one, 0)),
                         key);
        json_decref(one);
    }
}

static void check_key(draft *work, const char *key, bool has_effect, const char *cause) {
    if (!has_effect && json_object_get(work->wishes.root, key))
        draft_unused(work, key, "\"%s\" has no effect, since %s", key, cause);
}

static void check_layers(draft *work) {
    const recipe *wishes = &work->wishes;
    for (int layer = 0; layer < wishes->layer_count; layer++) {
        bool repeats = wishes->layers[layer].repeats != WISH_YES || recipe_frees_layer(wishes, layer);
        for (int i = 0; i < wishes->arrangement_count; i++) {
            const draft_stem *stem = draft_stem_at(work, i, layer);
            for (int k = 0; k < stem->part_count; k++) repeats |= stem->parts[k].loop_beats > 0;
        }
        if (!repeats)
            draft_unused(work, "layers",
                         "%s does not repeat, since it has no loop that is shorter than its arrangement",
                         wishes->layers[layer].name);
        if (wishes->adds_unlisted) check_names(work, "layers", wishes->layers[layer].files);
    }
}

/* Options on a command line are meant to, but a host's edits are easily forgotten. */
static void check_overruled(draft *work) {
    json_t *typed = work->earlier_edits ? work->wishes.typed : NULL;
    for (void *pair = json_object_iter(typed); pair; pair = json_object_iter_next(typed, pair)) {
        const json_t *edit = json_object_get(work->edits, json_object_iter_key(pair));
        if (edit && !json_equal(edit, json_object_iter_value(pair)))
            draft_guess(work, "\"%s\" in " SONG_FILE " is overridden by an edit", json_object_iter_key(pair));
    }
}

void draft_tell_unused(draft *work) {
    const recipe *wishes = &work->wishes;
    bool has_bare_mp3 = false, has_sections = false, is_cut = false;
    DRAFT_EACH_TRACK (each, work) {
        has_bare_mp3 |= each->format.edges_guessed;
        has_sections |= !track_is_at_top(each);
    }
    for (int i = 0; i < wishes->arrangement_count; i++) is_cut |= wishes->arrangements[i].is_cut;
    check_names(work, "keep", wishes->keep);
    check_names(work, "skip", wishes->skip);
    for (const track *each = work->tracks; each < work->tracks + work->track_count; each++)
        if (each->name && each->left_out && recipe_names_exactly(wishes->keep, each))
            draft_unused(work, "keep", "%s is not kept, since \"skip\" or the lists leave it out", each->file);
    check_layers(work);
    check_overruled(work);
    check_key(work, "mp3_delay", has_bare_mp3, "there is no MP3 with an unknown encoder delay");
    check_key(work, "cues", wishes->cues != WISH_YES || draft_next_cue(work, NULL),
              "no folder named " SONG_CUE_FOLDER " holds audio files");
    check_key(work, "tails", wishes->tails != WISH_YES || work->packed->bpm > 0, "there is no tempo");
    check_key(work, "split_names", wishes->split_names != WISH_YES || has_sections,
              "not every name has an arrangement and a layer");
    check_key(work, "sections", is_cut || !wishes->section_bars, "the listed arrangements have no \"start_bar\"");
    check_key(work, "downbeat", is_cut || work->is_one_piece || wishes->downbeat_seconds == 0,
              "the song is not one long piece");
}
