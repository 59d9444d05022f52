/* Loudness and peaks. */
#pragma once

#include <math.h>

#include "synth/track.h"

static inline double gain_of_db(double db) { return pow(10, db / 20); }

/* Scales a track that is not silent to an EBU R 128 loudness, measured as one channel. */
void dynamics_set_loudness(track *audio, double lufs);

/* Rounds off the peaks, like tape, so that none passes the ceiling. */
void dynamics_soften(track *audio, double ceiling_db);

/* Dips at the start of every beat and swells back, to leave room for a kick drum. */
void dynamics_pump(track *audio, int beat_frames, double depth_db);

/* Limits equally long tracks with one gain, so that no choice of them sums past the ceiling. */
void dynamics_limit_together(track *tracks, int count, double ceiling_db);
