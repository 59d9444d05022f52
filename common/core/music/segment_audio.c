#include "core/music/segment_audio.h"

#include <math.h>

/* Correlations of the two sides. Their sum is 6 dB down at the first, where a wide reverb ends, and 13 at the second.
 */
static const double STILL_SUMMED = -0.5, FULLY_OPPOSED = -0.9;

void segment_audio_measure(segment_audio *self) {
    self->opposition = 0;
    if (self->channels != 2) return;
    const int16_t *left = self->samples, *right = left + self->frames;
    int64_t shared = 0, energy = 0;
    for (int i = 0; i < self->frames; i++) {
        shared += (int64_t)left[i] * right[i];
        energy += (int64_t)left[i] * left[i] + (int64_t)right[i] * right[i];
    }
    const double correlation = energy ? 2 * (double)shared / (double)energy : 0;
    /* A ramp, so that like segments of one stem sound alike. */
    self->opposition = (float)fmin(fmax((correlation - STILL_SUMMED) / (FULLY_OPPOSED - STILL_SUMMED), 0), 1);
}
