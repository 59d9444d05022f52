/* Each file in the cues' folder is a cue, whatever it sounds like. */
#include <sys/param.h>

#include "song/importer/cue_bank.h"
#include "song/importer/draft.h"
#include "song/importer/names.h"
#include "song/song_fields.h"

/* A name without the folder means the cue only if it means no stem, since a layer may be called the same. */
bool draft_skips_cue(const draft *work, const track *cue) {
    bool is_skipped = false;
    for (size_t i = 0; !is_skipped && i < json_array_size(work->wishes.skip); i++) {
        json_t *one = json_pack("[O]", json_array_get(work->wishes.skip, i));
        const char *name = json_string_value(json_array_get(one, 0));
        const bool has_folder = names_match(SONG_CUE_FOLDER "/*", name);
        is_skipped = recipe_names(one, cue);
        for (const track *other = work->tracks; !has_folder && other < work->tracks + work->track_count; other++)
            is_skipped = is_skipped && !(other->name && recipe_names(one, other));
        json_decref(one);
    }
    return is_skipped;
}

static bool take_cue(draft *work, const track *cue, failure *why) {
    int *count = &work->packed->cue_count;
    if (cue->damage) return FAIL(why, "%s", cue->damage);
    if (cue->frames > SONG_MAX_CUE_FRAMES)
        return FAIL(why, "%s: lasts %.1f s; the limit for a cue is %d s", cue->label, (double)cue->frames / SONG_RATE,
                    SONG_MAX_CUE_FRAMES / SONG_RATE);
    if (*count == SONG_MAX_CUES)
        return FAIL(why, "%s/%s: holds more than the limit of %d cues", work->label, cue->folder, SONG_MAX_CUES);
    for (int i = 0; i < *count; i++)
        if (names_equal(work->cues[i]->bare_name, cue->bare_name))
            return FAIL(why, "%s: %s and %s are both the cue \"%s\"; remove one, or list it in \"skip\"", work->label,
                        work->cues[i]->file, cue->file, cue->bare_name);
    if (!cue->audible_frames) draft_guess(work, "the cue %s is silent", cue->file);
    int place = (*count)++;
    for (; place && names_compare(work->cues[place - 1]->bare_name, cue->bare_name) > 0; place--)
        work->cues[place] = work->cues[place - 1];
    work->cues[place] = cue;
    return true;
}

bool draft_plan_cues(draft *work, failure *why) {
    song *packed = work->packed;
    DRAFT_EACH_CUE (each, work) {
        if (draft_skips_cue(work, each))
            draft_skip(work, each->file, "in_skip", "listed in \"skip\"");
        else if (!take_cue(work, each, why))
            return FAIL_AS(why, DRAFT_BAD_AUDIO, "%s", why->text);
    }
    if (!packed->cue_count && !draft_next_track(work, NULL))
        return FAIL(why, "%s: every audio file is left out", work->label);
    if (packed->cue_count) work->cue_bank = cue_bank_new();
    for (int i = 0; i < packed->cue_count; i++) {
        const track *cue = work->cues[i];
        packed->cue_names[i] = draft_fit_name(cue->bare_name);
        cue_bank_add(work->cue_bank, packed->cue_names[i], MAX(cue->frames, SONG_MIN_FRAMES), cue->is_stereo ? 2 : 1);
    }
    return (song_fields_scatter(work->wishes.root, packed, why) &&
            (!work->cue_bank || song_fields_check_overlap(packed, &work->cue_bank->shape, why))) ||
           recipe_blame(&work->wishes, "scatter", -1, why);
}
