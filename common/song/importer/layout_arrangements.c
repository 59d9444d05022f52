/* Each folder is an arrangement, unless song.json lists the arrangements or has them cut out of one long piece. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/text.h"
#include "song/importer/grid.h"
#include "song/importer/layout.h"
#include "song/importer/names.h"
#include "song/importer/vocabulary.h"

#define TOP_ARRANGEMENT "main"

/* Less than this before the downbeat or after the last bar is a stray edge, not music. */
enum { STRAY_FRAMES = SONG_RATE / 50 };

static bool is_top(const recipe_arrangement *each) { return strcmp(each->folder, TRACK_TOP_FOLDER) == 0; }

static int compare_arrangements(const void *a, const void *b, void *are_sections) {
    const recipe_arrangement *first = a, *second = b;
    int order = is_top(second) - is_top(first);
    if (*(const bool *)are_sections)
        order = vocabulary_section_rank(first->name) - vocabulary_section_rank(second->name);
    return order ? order : names_compare(first->name, second->name);
}

static void drop_empty_arrangements(draft *work) {
    recipe *wishes = &work->wishes;
    int kept = 0;
    for (int i = 0; i < wishes->arrangement_count; i++) {
        recipe_arrangement *listed = &wishes->arrangements[i];
        bool has_tracks = false;
        DRAFT_EACH_TRACK (each, work) has_tracks = has_tracks || names_equal(each->folder, listed->folder);
        if (has_tracks) {
            wishes->arrangements[kept++] = *listed;
            continue;
        }
        draft_guess(work, "the arrangement %s has no audio, and is dropped", listed->name);
        free(listed->name);
        free(listed->folder);
    }
    wishes->arrangement_count = kept;
}

static bool add_folders(draft *work, failure *why) {
    recipe *wishes = &work->wishes;
    const int first = wishes->arrangement_count;
    bool are_sections = true;
    DRAFT_EACH_TRACK (each, work) {
        if (recipe_find_folder(wishes, each->folder)) continue;
        if (wishes->arrangement_count == SONG_MAX_ARRANGEMENTS)
            return FAIL(why, "%s: more than %d arrangements (sub-folders with audio)", work->label,
                        SONG_MAX_ARRANGEMENTS);
        recipe_arrangement *added = &wishes->arrangements[wishes->arrangement_count++];
        *added = (recipe_arrangement){.folder = text_format("%s", each->folder)};
        added->name = text_format("%s", is_top(added) ? TOP_ARRANGEMENT : each->folder);
        are_sections &= vocabulary_section_rank(added->name) >= 0 && !strchr("0123456789", *added->name);
    }
    qsort_r(wishes->arrangements + first, wishes->arrangement_count - first, sizeof *wishes->arrangements,
            compare_arrangements, &are_sections);
    if (!first && wishes->arrangement_count > 1 && is_top(&wishes->arrangements[0]))
        draft_guess(work, "the files beside the sub-folders are an arrangement of their own, " TOP_ARRANGEMENT);
    return true;
}

static void add_section(recipe *wishes, const char *folder, char *name, int start_bar, int bars) {
    wishes->arrangements[wishes->arrangement_count++] =
        (recipe_arrangement){name, text_format("%s", folder), bars, true, start_bar};
}

static bool cut_sections(draft *work, failure *why) {
    recipe *wishes = &work->wishes;
    const char *key = wishes->section_bars ? "sections" : "downbeat", *folder = draft_next_track(work, NULL)->folder;
    const grid bars = grid_of_song(work->packed, wishes);
    const double downbeat = wishes->downbeat_seconds * SONG_RATE;
    double first_sound = downbeat, end = 0;
    DRAFT_EACH_TRACK (each, work) {
        if (!names_equal(each->folder, folder))
            return FAIL(why, "\"%s\" cuts one long piece, but the song has arrangements already", key) ||
                   recipe_blame(wishes, key, -1, why);
        if (each->audible_frames) first_sound = fmin(first_sound, (double)each->silent_frames);
        end = fmax(end, (double)(each->audible_frames - each->slack_frames));
    }
    const int length = wishes->section_bars ? wishes->section_bars : GRID_USUAL_BARS;
    const int pickup = (int)ceil((downbeat - first_sound - STRAY_FRAMES) / grid_bar_frames(&bars));
    const int total = (int)ceil((end - downbeat - STRAY_FRAMES) / grid_bar_frames(&bars));
    if (total < 1)
        return FAIL(why, "\"downbeat\" is after the end of the music") || recipe_blame(wishes, "downbeat", -1, why);
    if (howmany(total, length) + (pickup > 0) > SONG_MAX_ARRANGEMENTS)
        return FAIL(why, "%d bars make more than %d arrangements; set \"sections\" to %d or more", total,
                    SONG_MAX_ARRANGEMENTS, howmany(total, SONG_MAX_ARRANGEMENTS - 1)) ||
               recipe_blame(wishes, key, -1, why);
    if (pickup > 0) add_section(wishes, folder, text_format("pickup"), 1 - pickup, pickup);
    for (int bar = 1; bar <= total; bar += length) {
        const int last = MIN(bar + length - 1, total);
        add_section(wishes, folder, last > bar ? text_format("bars %d-%d", bar, last) : text_format("bar %d", bar), bar,
                    last - bar + 1);
    }
    return true;
}

bool layout_find_arrangements(draft *work, failure *why) {
    recipe *wishes = &work->wishes;
    drop_empty_arrangements(work);
    if (!wishes->arrangement_count && (wishes->section_bars || wishes->has_downbeat)) return cut_sections(work, why);
    return add_folders(work, why);
}
