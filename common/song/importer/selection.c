/* Which tracks are to be heard. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/text.h"
#include "song/importer/draft.h"
#include "song/importer/names.h"
#include "song/importer/vocabulary.h"

enum { MIN_METRONOME_FRAMES = 20 * SONG_RATE }; /* anything shorter may be a loop of a wood block */

static const double SPARSE_SHARE = 0.6;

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

/* An arrangement that is all silence keeps its tracks, which give it its length. */
static bool sounds_beside(const draft *work, const track *silent) {
    DRAFT_EACH_TRACK (each, work)
        if (each->audible_frames && names_equal(each->folder, silent->folder)) return true;
    return false;
}

static bool is_named_click(const track *each) {
    return names_has_one_of(each->name, " metronome clicktrack ") ||
           (vocabulary_family(each->name) == FAMILY_OTHER && names_has_one_of(each->name, " click clk "));
}

/* What is in the files for the musicians' ears, or for a menu. NULL for music. */
static const char *aid_code(const track *each, int64_t longest_frames) {
    const bool is_sparse = sound_busy_share(each->sound) < SPARSE_SHARE;
    const bool is_part = vocabulary_family(each->name) != FAMILY_OTHER;
    if ((is_named_click(each) && (is_sparse || sound_is_even(each->sound))) ||
        (!is_part && each->frames >= MIN_METRONOME_FRAMES && sound_is_metronome(each->sound)))
        return "click";
    if (is_sparse &&
        (names_has_one_of(each->name, " guide ") || names_is_one_of(each->name, " guidetrack cues countin ")))
        return "guide";
    return names_is_one_of(each->name, " preview ") && 2 * each->frames < longest_frames ? "preview" : NULL;
}

static void leave_out_aids(draft *work) {
    int64_t longest_frames = 0;
    bool has_music = false;
    DRAFT_EACH_TRACK (each, work) longest_frames = MAX(longest_frames, each->frames);
    DRAFT_EACH_TRACK (each, work) has_music = has_music || !aid_code(each, longest_frames);
    for (track *each = NULL; has_music && (each = draft_next_track(work, each));) {
        const char *code = aid_code(each, longest_frames);
        if (code)
            draft_leave_out(work, each, code,
                            *code == 'c'   ? "a click track"
                            : *code == 'g' ? "a guide track"
                                           : "a preview of the song");
        else if ((is_named_click(each) || names_is_one_of(each->name, " guide guidetrack ")) &&
                 !draft_is_asked_for(work, each))
            draft_guess(work,
                        "%s plays, since it sounds like music and not like %s; list it in \"skip\" if that is wrong",
                        each->file, is_named_click(each) ? "a click" : "spoken cues");
    }
}

static void tell_edges(draft *work, const track *each) {
    const audio_format *format = &each->format;
    if (format->edges_guessed && !work->wishes.has_mp3_delay)
        draft_guess(
            work,
            "%s does not record its encoder's delay, so %d samples are removed; set \"mp3_delay\" if that is wrong",
            each->file, recipe_mp3_delay(&work->wishes));
    if (format->hints.loop_end)
        draft_guess(
            work, "%s plays between its loop points, %.3f and %.3f s; set \"loop_points\" to false if that is wrong",
            each->file, (double)format->hints.loop_start / format->rate, (double)format->hints.loop_end / format->rate);
}

bool draft_select(draft *work, failure *why) {
    if (!find_folders(work, why) || !check_layers(work, why)) return false;
    bool sounds = false;
    DRAFT_EACH_TRACK (each, work) {
        if (recipe_names(work->wishes.skip, each))
            draft_skip_track(work, each, "in_skip", "listed in \"skip\"");
        else if (!is_listed(&work->wishes, each))
            draft_skip_track(work, each, "unlisted", "not listed in " SONG_FILE);
        else if (each->damage)
            return FAIL_AS(why, DRAFT_BAD_AUDIO, "%s", each->damage);
        else
            sounds |= each->audible_frames > 0;
    }
    if (!draft_next_track(work, NULL))
        return draft_next_cue(work, NULL) || FAIL(why, "%s: every audio file is left out", work->label);
    if (!sounds) draft_guess(work, "the whole song is silent: no file has any sound in it");
    DRAFT_EACH_TRACK (each, work) {
        const track *partner = draft_partner_of(work, each);
        if (!each->audible_frames && sounds_beside(work, each) && !(partner && partner->audible_frames))
            draft_leave_out(work, each, "silent", "silent");
    }
    draft_leave_out_doubles(work);
    leave_out_aids(work);
    DRAFT_EACH_TRACK (each, work) tell_edges(work, each);
    return true;
}
