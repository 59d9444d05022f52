/* The effects that a show places in the room, for the outputs that have a position. */
#pragma once

#include "core/music/player.h"

/* On the loop. */
void placed_effects_take(const cue_share *share);

/* Before the audio thread starts. */
void placed_effects_set_format(double rate_hz, int channels);

/* On the audio thread: adds them to what player_render() has written with the same arguments. */
void placed_effects_mix(const scene *latest, double leaves_ns, double frame_ns, float *out, int count);
