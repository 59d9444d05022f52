/* The two halves of draft_lay_out(). Each completes a list in the draft's wishes. */
#pragma once

#include "song/importer/draft.h"

bool layout_find_layers(draft *work, failure *why);

bool layout_find_arrangements(draft *work, failure *why);
