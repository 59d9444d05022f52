/* Arrangements in the names of files that share a folder: verse-drums.wav and chorus-drums.wav. */
#pragma once

#include "song/importer/draft.h"

/* If every name has both, moves each track's arrangement from its name to its `folder`. */
void name_sections_split(draft *work);
