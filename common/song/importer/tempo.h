/* The three ways to a tempo that song.json does not give. Each fills in `found`, whose metre is set to begin with. */
#pragma once

#include "song/importer/draft.h"
#include "song/importer/grid.h"

/* Sets each track's own_bpm, from its ACID chunk, its tags or a name. Unless `found` has a tempo already, takes the
 * one that most tracks have. False if it then has none. */
bool tempo_from_hints(draft *work, grid *found);

/* From tracks that are as long as loops are. Sets the own_bpm of those that are loops at another tempo. */
bool tempo_from_lengths(draft *work, grid *found);

/* From the pulse that was heard, if it suits the tracks and the tempo that their lengths give, or 0, is less likely. */
bool tempo_from_sound(const draft *work, double bpm_by_length, grid *found);

/* Sets where bar 1 starts. `is_heard` is whether the tempo came from the sound. */
void tempo_settle_downbeat(draft *work, const grid *bars, bool is_heard);

/* A copy with the slack of a loop that was trimmed by hand, for use where the tempo is already known. */
track tempo_loosen(const track *each);

/* The bars that song.json gives the track's arrangement, or 0. */
int tempo_stated_bars(const draft *work, const track *each);

/* Whether the track is a loop of whole bars on the grid, with or without a tail. */
bool tempo_fits(const draft *work, const grid *bars, const track *each);
