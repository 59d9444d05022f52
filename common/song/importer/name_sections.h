/* Which arrangement each track is in, where that is not simply its folder. */
#pragma once

#include "song/importer/draft.h"

/* Puts all tracks in one arrangement, if their folders only sort them. */
void name_sections_join_folders(draft *work);

/* If every name has an arrangement and a layer, as verse-drums.wav does, moves the first to the track's `folder`. */
void name_sections_split(draft *work);
