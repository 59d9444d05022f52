/* What a speaker plays while it is measured: its noise, aloud in a hushed room or hidden under its own music.
 * Like the mixer, it renders any range of frames in any order. All but the first function are real-time safe. */
#pragma once

#include "core/dsp/tuning_noise.h"
#include "core/music/shelf.h"

/* Tables and room to work in. Nothing is carried from one call to the next. */
typedef struct {
    float twiddles[NOISE_WINDOW_FRAMES / 2], window[NOISE_WINDOW_FRAMES];
    float real[NOISE_WINDOW_FRAMES], imaginary[NOISE_WINDOW_FRAMES], work[2 * NOISE_WINDOW_FRAMES];
} tuning_synth;

void tuning_synth_init(tuning_synth *self);

/* As mixer_render(), with the score's hush and tuning signal. */
int tuning_signal_render(tuning_synth *self, const score *music, const shelf *held, int output, int64_t from_frame,
                         int count, float *const out[2]);
