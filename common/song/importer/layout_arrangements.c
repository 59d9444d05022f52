/* Each folder is an arrangement, unless song.json lists the arrangements or has them cut out of one long piece. */
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "song/importer/layout.h"
#include "song/importer/names.h"
#include "song/importer/vocabulary.h"

#define TOP_ARRANGEMENT "main"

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
        draft_unused_item(work, "arrangements", listed->name, "the arrangement %s has no audio, and is dropped",
                          listed->name);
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
    if (!wishes->arrangement_count) /* a song of nothing but cues */
        wishes->arrangements[wishes->arrangement_count++] =
            (recipe_arrangement){.name = text_format(TOP_ARRANGEMENT), .folder = text_format(TRACK_TOP_FOLDER)};
    qsort_r(wishes->arrangements + first, wishes->arrangement_count - first, sizeof *wishes->arrangements,
            compare_arrangements, &are_sections);
    if (!first && wishes->arrangement_count > 1 && is_top(&wishes->arrangements[0]))
        draft_guess(work, "the files beside the sub-folders are an arrangement of their own, " TOP_ARRANGEMENT);
    return true;
}

bool layout_find_arrangements(draft *work, failure *why) {
    recipe *wishes = &work->wishes;
    drop_empty_arrangements(work);
    if (!wishes->arrangement_count && recipe_cuts(wishes)) return layout_cut_sections(work, why);
    return layout_check_sections(work, why) && add_folders(work, why);
}
