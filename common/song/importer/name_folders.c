/* Sub-folders are arrangements, unless they only sort the parts of one. */
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "song/importer/name_sections.h"
#include "song/importer/names.h"
#include "song/importer/vocabulary.h"

enum { SAME_LENGTH_FRAMES = SONG_RATE / 10 };

static bool is_named_elsewhere(const draft *work, const track *each) {
    DRAFT_EACH_TRACK (other, work)
        if (names_equal(other->name, each->name) && !names_equal(other->folder, each->folder)) return true;
    return false;
}

/* As arrangements, folders with no layer in common would each leave most speakers silent. */
static bool folders_sound_together(const draft *work) {
    const track *first = NULL;
    int count = 0, by_instrument = 0;
    bool are_several = false, share_layers = false, are_equally_long = true;
    DRAFT_EACH_TRACK (each, work) {
        if (track_is_at_top(each) && (!*each->name || vocabulary_says_mix(each->name))) continue;
        if (vocabulary_section_rank(each->folder) >= 0 || recipe_mentions_arrangement(&work->wishes, each->folder))
            return false;
        if (!first) first = each;
        count++;
        by_instrument += vocabulary_is_instrument(track_is_at_top(each) ? each->name : each->folder);
        are_several |= !names_equal(each->folder, first->folder);
        share_layers = share_layers || is_named_elsewhere(work, each);
        are_equally_long &= llabs(each->frames - first->frames) <= SAME_LENGTH_FRAMES;
    }
    return are_several &&
           (by_instrument == count || (!share_layers && (are_equally_long || 2 * by_instrument > count)));
}

void name_sections_join_folders(draft *work) {
    const wish wanted = work->wishes.split_folders;
    if (wanted == WISH_YES || (wanted == WISH_GUESS && !folders_sound_together(work))) return;
    DRAFT_EACH_TRACK (each, work)
        if (!track_is_at_top(each) && is_named_elsewhere(work, each))
            each->known_name = text_format("%s %s", each->folder, each->name);
    DRAFT_EACH_TRACK (each, work) {
        if (each->known_name) {
            free(each->name);
            each->name = each->known_name;
            each->known_name = NULL;
        }
        free(each->folder);
        each->folder = text_format(TRACK_TOP_FOLDER);
    }
    if (wanted == WISH_GUESS)
        draft_guess(work,
                    "the sub-folders hold parts that play together; set \"split_folders\" to true if that is wrong");
}
