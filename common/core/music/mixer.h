/* Turns a score into samples at SONG_RATE. It has no state: any range of frames, in any order. Real-time safe. */
#pragma once

#include "core/music/shelf.h"

/* Fills `count` frames of an output's two channels from `from_frame`. A segment that is not on the shelf is silence,
 * with the same fades as any other join. Returns 2, 1 if only `out[0]` need be read, or 0 if all is silent.
 *
 * With NULL for `out[1]`, each stem is mixed down to mono. One whose sides would cancel has its right side inverted.
 * So is a sound that has a place on the floor plan. */
int mixer_render(const score *music, const shelf *held, int output, int64_t from_frame, int count, float *const out[2]);
