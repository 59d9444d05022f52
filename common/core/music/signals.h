/* The sounds that are not music: the chirp that identifies a speaker, and the clicks for its trim, and a sweep. */
#pragma once

#include "core/music/score.h"

/* Adds them to `count` frames of each channel. Returns whether there were any. Real-time safe. */
bool signals_add(const score *music, int64_t from_frame, int count, int channels, float *const out[2]);
