/* Reads a signal between its samples with a windowed sinc. It keeps no history and adds no delay. */
#pragma once

#include "core/dsp/vector.h"

enum {
    RESAMPLER_MAX_STEP = 6, /* 48 kHz to 8 kHz */
    RESAMPLER_MAX_TAPS = 32 * RESAMPLER_MAX_STEP,
    RESAMPLER_PHASES = 128, /* a straight line between two of them errs by -90 dB at a third of the input rate */
};

typedef struct {
    int taps;
    _Alignas(vector) float kernels[(RESAMPLER_PHASES + 1) * RESAMPLER_MAX_TAPS];
} resampler;

/* `nominal_step` is input frames per output frame, at most RESAMPLER_MAX_STEP. Not real-time safe. */
void resampler_init(resampler *sinc, double nominal_step);

/* How many input frames to supply before the first position and after the last. */
int resampler_reach(const resampler *sinc);

/* out[c][i] = in[c] at `position + i * step`, for 1 or 2 channels. `count` is a multiple of VECTOR_WIDTH.
 * Real-time safe. */
void resampler_read(const resampler *sinc, const float *const in[], int channels, double position, double step,
                    float *const out[], int count);
