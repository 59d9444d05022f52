/* Which tracks are to be heard, as far as their names tell. */
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "song/importer/draft.h"
#include "song/importer/names.h"
#include "song/importer/vocabulary.h"

static void skip(draft *work, track *each, const char *code, const char *reason) {
    draft_skip(work, each->file, code, reason);
    each->left_out = true;
}

static bool has_folder(const draft *work, const char *folder) {
    DRAFT_EACH_TRACK (each, work)
        if (names_equal(each->folder, folder)) return true;
    return false;
}

/* An arrangement that names no folder has that of its own name, or else the top. */
static bool find_folders(draft *work, failure *why) {
    recipe *wishes = &work->wishes;
    for (int i = 0; i < wishes->arrangement_count; i++) {
        recipe_arrangement *listed = &wishes->arrangements[i];
        const bool may_be_top = listed->is_cut || wishes->arrangement_count == 1 || names_equal(listed->name, "main");
        const bool is_top = may_be_top && !has_folder(work, listed->name) && has_folder(work, TRACK_TOP_FOLDER);
        if (!listed->folder) listed->folder = text_format("%s", is_top ? TRACK_TOP_FOLDER : listed->name);
        if (wishes->adds_unlisted || has_folder(work, listed->folder)) continue;
        failure_set(why, "arrangement %d: no sub-folder with audio is named \"%s\"", i + 1, listed->folder);
        return recipe_blame(wishes, "arrangements", i, why);
    }
    return true;
}

static bool is_listed(const recipe *wishes, const track *each) {
    bool has_layer = !wishes->layer_count;
    for (int i = 0; !has_layer && i < wishes->layer_count; i++) has_layer = recipe_names(wishes->layers[i].files, each);
    return wishes->adds_unlisted ||
           (has_layer && (!wishes->arrangement_count || recipe_find_folder(wishes, each->folder)));
}

static bool check_layers(const draft *work, failure *why) {
    const recipe *wishes = &work->wishes;
    for (int i = 0; !wishes->adds_unlisted && i < wishes->layer_count; i++) {
        for (size_t k = 0; k < json_array_size(wishes->layers[i].files); k++) {
            json_t *one = json_pack("[O]", json_array_get(wishes->layers[i].files, k));
            bool found = false;
            DRAFT_EACH_TRACK (each, work) found = found || recipe_names(one, each);
            if (!found)
                failure_set(why, "layer %d: no audio file is named \"%s\"", i + 1,
                            json_string_value(json_array_get(one, 0)));
            json_decref(one);
            if (!found) return recipe_blame(wishes, "layers", i, why);
        }
    }
    return true;
}

static bool is_mix(const draft *work, const track *each) {
    const size_t title_size = strlen(work->title);
    const bool has_title = strncasecmp(each->name, work->title, title_size) == 0;
    /* In a rhythm game, "song" is the backing. */
    if (has_title && !each->name[title_size])
        return vocabulary_family(each->name) != FAMILY_BACKING && !vocabulary_is_instrument(each->name);
    return !*each->name || vocabulary_is_mix(each->name + (has_title ? title_size : 0));
}

static bool is_preview(const track *each) { return names_is_one_of(each->name, " preview "); }

/* A mix beside the sub-folders is a mix of what is in them. */
static bool has_parts(const draft *work, const track *mix) {
    int count = 0;
    DRAFT_EACH_TRACK (each, work)
        count += !is_mix(work, each) && !is_preview(each) && each->side != SIDE_RIGHT &&
                 (names_equal(each->folder, mix->folder) || strcmp(mix->folder, TRACK_TOP_FOLDER) == 0);
    return count >= (is_preview(mix) ? 1 : 2);
}

static bool is_within(const track *complement, const track *each) {
    const char *lacking = vocabulary_complement_of(complement->name);
    return each != complement && names_equal(each->folder, complement->folder) &&
           !vocabulary_complement_of(each->name) && vocabulary_family(each->name) != vocabulary_family(lacking);
}

/* A separator's "no_vocals" gives way to its parts if they are all there, and otherwise takes their place. */
static void settle_complement(draft *work, track *complement) {
    int part_count = 0;
    bool has_the_rest = false;
    DRAFT_EACH_TRACK (each, work) {
        if (!is_within(complement, each)) continue;
        part_count += each->side != SIDE_RIGHT;
        has_the_rest |= names_is_one_of(each->name, " other ");
    }
    if (part_count > 1 || has_the_rest) {
        draft_leave_out(work, complement, "mix", "a mix of tracks that are there by themselves");
        return;
    }
    char *reason = text_format("already heard in %s", complement->file);
    DRAFT_EACH_TRACK (each, work) {
        const bool is_rival = !names_equal(each->name, complement->name) && vocabulary_complement_of(each->name) &&
                              names_equal(each->folder, complement->folder);
        const bool is_separated =
            is_within(complement, each) && names_is_one_of(each->name, " drums bass guitar piano vocals ");
        if (is_rival || is_separated) draft_leave_out(work, each, "copy", reason);
    }
    free(reason);
}

bool draft_select(draft *work, failure *why) {
    if (!find_folders(work, why) || !check_layers(work, why)) return false;
    DRAFT_EACH_TRACK (each, work) {
        if (recipe_names(work->wishes.skip, each))
            skip(work, each, "in_skip", "listed in \"skip\"");
        else if (!is_listed(&work->wishes, each))
            skip(work, each, "unlisted", "not listed in " SONG_FILE);
    }
    DRAFT_EACH_TRACK (each, work)
        if ((is_mix(work, each) || is_preview(each)) && has_parts(work, each))
            draft_leave_out(work, each, is_preview(each) ? "preview" : "mix",
                            is_preview(each) ? "a preview of the song" : "the full mix");
    DRAFT_EACH_TRACK (each, work)
        if (vocabulary_complement_of(each->name)) settle_complement(work, each);
    DRAFT_EACH_TRACK (each, work) {
        if (*each->name) continue;
        free(each->name);
        each->name = text_format("%s", each->bare_name);
    }
    return draft_next_track(work, NULL) || FAIL(why, "%s: every audio file is left out", work->label);
}
