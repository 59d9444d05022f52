/* The benchmark's scene, and Tutti playing it through the calls that a race makes. Built natively and to WebAssembly.
 */
#pragma once

#include "core/dsp/soundscape.h"

enum { SCENE_VOICES = SOUNDSCAPE_MAX_CARS, SCENE_BLOCK_FRAMES = 256, SCENE_SAMPLE_FRAMES = 10 * SONG_RATE };

/* Noise, SCENE_SAMPLE_FRAMES long. Call it once. */
const float *scene_start(void);

/* Moves every car on by one block. They swing round the listener, each at its own radius and speed. */
const sound_car *scene_move(void);

/* Renders this many blocks, and returns the mean square of the last. */
double scene_render(int blocks);

double scene_mean_square(const float block[2 * SCENE_BLOCK_FRAMES]);

/* The seconds of sound in one block, summed over the voices. */
double scene_voice_seconds(void);
