/* The importer holds all audio as stereo, so that any stem can lead into any other. */
#pragma once

#include <math.h>

enum { STEREO_CHANNELS = 2 };

/* One frame. An array of these is interleaved audio, as the codecs and the resampler take it. */
typedef struct {
    float channel[STEREO_CHANNELS];
} stereo;

static inline void stereo_add(stereo *restrict sum, const stereo *restrict added, int count) {
    for (int i = 0; i < count; i++)
        for (int channel = 0; channel < STEREO_CHANNELS; channel++)
            sum[i].channel[channel] += added[i].channel[channel];
}

/* The highest sample, either way. */
static inline float stereo_peak(const stereo *frames, int count) {
    float peak = 0;
    for (int i = 0; i < count; i++)
        for (int channel = 0; channel < STEREO_CHANNELS; channel++)
            if (fabsf(frames[i].channel[channel]) > peak) peak = fabsf(frames[i].channel[channel]);
    return peak;
}
