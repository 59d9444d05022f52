/* The sample loop: reads voices with cubic interpolation, filters, pans and sums them, one to each vector lane. */
#pragma once

#include <stdint.h>

#include "core/dsp/chebyshev.h"

enum { VOICES_MAX_FRAMES = 256, VOICE_FRACTION_BITS = 32 };

typedef struct {
    float left, right;
    float muffled; /* from 0, unfiltered, to 1 */
} voice_levels;

/* What a voice keeps between blocks. Zero is silent. */
typedef struct {
    voice_levels levels;
    float band[CHEBYSHEV_MAX_SECTIONS], low[CHEBYSHEV_MAX_SECTIONS];
} voice_memory;

/* One block of a voice. It reads from one frame before `position` to two after its last. */
typedef struct {
    uint64_t position, step; /* in frames of the samples, with VOICE_FRACTION_BITS */
    voice_levels levels;     /* reached in a straight line by the end of the block */
    voice_memory *memory;
} voice_block;

/* Frames, in the form that voice_block takes. */
static inline uint64_t voice_fixed(double frames) {
    return (uint64_t)(int64_t)(frames * (double)(INT64_C(1) << VOICE_FRACTION_BITS) + 0.5);
}

/* Writes 1 to VOICES_MAX_FRAMES frames of the sum of at least one voice. Real-time safe. */
void voices_mix(const chebyshev *filter, const float *samples, const voice_block *voices, int count, int frames,
                float left[VOICES_MAX_FRAMES], float right[VOICES_MAX_FRAMES]);
