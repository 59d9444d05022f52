/* The parts of draft_lay_out(). They complete the lists in the draft's wishes. */
#pragma once

#include "song/importer/draft.h"

/* The downbeat starts bar 1. */
typedef struct {
    int first, last;
} bar_span;

bool layout_find_layers(draft *work, failure *why);

bool layout_find_arrangements(draft *work, failure *why);

/* Makes the arrangements by cutting one piece every so many bars. */
bool layout_cut_sections(draft *work, failure *why);

/* Of listed sections: deals with those after the end of the music, and with music after the last of them. */
bool layout_check_sections(draft *work, failure *why);

/* Makes "order" and "race" follow the arrangements that an edit has renamed. */
void layout_follow_renames(draft *work);

/* The bars in which a folder's tracks sound, from bar 1 or before. The song must have a tempo. */
bar_span layout_sounding_bars(const draft *work, const char *folder);
