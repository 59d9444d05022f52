/* All that makes a period of sound: the music, a race, the room's effects, each output's high-pass and its
 * keep-awake tone. */
#pragma once

#include "core/music/player.h"

/* Before the audio thread starts. */
void sound_chain_set_format(double rate_hz, int channels);

/* The rest are the audio thread's. The arguments are those of player_render(). */
void sound_chain_render(const scene *latest, double leaves_ns, double frame_ns, float *out, int count);
void sound_chain_interrupt(void);
uint64_t sound_chain_oldest_revision(void);
double sound_chain_lag_ns(void);
