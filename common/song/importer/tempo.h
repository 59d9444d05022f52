/* The two ways to a tempo that song.json does not give. Each fills in `found`, whose metre is set to begin with. */
#pragma once

#include "song/importer/draft.h"
#include "song/importer/grid.h"

/* Sets each track's own_bpm, from its ACID chunk, its tags or a name. Unless `found` has a tempo already, takes the
 * one that most tracks have. False if it then has none. */
bool tempo_from_hints(draft *work, grid *found);

/* From tracks that are as long as loops are. Sets the own_bpm of those that are loops at another tempo. */
bool tempo_from_lengths(draft *work, grid *found);

/* The bars that song.json gives the track's arrangement, or 0. */
int tempo_stated_bars(const draft *work, const track *each);

/* Whether the track is a loop of whole bars on the grid, with or without a tail. */
bool tempo_fits(const draft *work, const grid *bars, const track *each);
