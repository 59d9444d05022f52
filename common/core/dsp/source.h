/* One engine or sprite of a soundscape, through one block. */
#pragma once

#include "core/dsp/soundscape.h"

/* Starts a waiting sprite if it is due at `frame`. Returns `frames`, or fewer if it is due within them. */
int source_start_if_due(const soundscape *scape, sound_source *self, double frame, int frames);

/* Moves it to the end of the block, and works out its shares, step and rank. */
void source_place(const soundscape *scape, sound_source *self, float block_s);

/* Once `admitted` is settled. */
void source_fade(sound_source *self, float block_s);

/* Writes the voices that it has on a pair of outputs, at most two, and returns how many. */
int source_voices(const soundscape *scape, sound_source *self, int pair, voice_block *voices);

void source_advance(const soundscape *scape, sound_source *self, int frames);
