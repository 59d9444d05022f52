/* Plays the score on the instruments and mixes it. */
#pragma once

#include "os/failure.h"
#include "score/score.h"

/* One looping stem for each layer at TRACK_OUTPUT_RATE. The caller zeroes them first and frees them afterwards,
 * also on failure, which is a mistake in the score. */
bool record_arrangement(int index, track stems[SCORE_LAYERS], failure *why);
