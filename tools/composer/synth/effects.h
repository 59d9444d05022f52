/* Effects that work in place on a track at SYNTH_RATE and wrap round its end. */
#pragma once

#include "synth/track.h"

void effect_high_pass(track *audio, double hz);

/* Adds three wavering copies, as a string machine does. */
void effect_ensemble(track *audio, double level);

/* Adds repeats that grow fainter and duller, as on tape. */
void effect_echo(track *audio, double delay_s, double level);

/* Replaces the track with its reverberation, which falls by 60 dB in `decay_s`. */
void effect_reverb(track *audio, double decay_s);
