/* How a track lies on a grid of bars. */
#pragma once

#include "song/importer/recipe.h"

enum { GRID_USUAL_BARS = 8, GRID_MAX_LOOP_BARS = 32 };

typedef struct {
    double bpm;
    int beats_per_bar, beat_unit;
    wish tails;
} grid;

grid grid_of_song(const song *packed, const recipe *wishes);

double grid_bar_frames(const grid *bars);

/* The track's length in bars if that is whole, or 0. */
int grid_whole_bars(const grid *bars, const track *each);

/* Whether loops are often that long: 1, 2, 4 and so on. */
bool grid_is_usual(int count);

/* The bars that hold all of the track's sound. */
int grid_sounding_bars(const grid *bars, const track *each);

/* Whether the track sounds after that many bars, but only to ring out. */
bool grid_has_tail_after(const grid *bars, const track *each, int count);

/* The bars of a loop that the track holds before its tail, or 0. */
int grid_bars_before_tail(const grid *bars, const track *each);

/* The tempo with the fewest decimals at which the track lasts that many bars. */
double grid_bpm_for(const grid *bars, const track *each, int count);
