#include "core/dsp/limiter.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static const float THRESHOLD_SHARE = 0.9F;
/* The hold spans a cycle of the lowest note, so that the gain does not ripple with it. */
static const double HOLD_S = 0.025, RELEASE_S = 0.15;

limiter limiter_new(double rate_hz, float ceiling) {
    return (limiter){.ceiling = ceiling,
                     .threshold = ceiling * THRESHOLD_SHARE,
                     .release = (float)exp(-1 / (RELEASE_S * rate_hz)),
                     .hold_frames = (int)(HOLD_S * rate_hz)};
}

/* Magnitudes are in the same order as their bits, which compilers can compare in vectors. */
static float peak_of(const float *samples, int count) {
    int32_t highest = 0;
    for (int i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, samples + i, sizeof bits);
        bits &= INT32_MAX;
        highest = bits > highest ? bits : highest;
    }
    float peak;
    memcpy(&peak, &highest, sizeof peak);
    return peak;
}

static void limit_frame(limiter *self, float *frame, int channels) {
    const float peak = peak_of(frame, channels);
    if (!isfinite(peak)) {
        memset(frame, 0, channels * sizeof *frame);
        return;
    }
    if (self->hold_left > 0)
        self->hold_left--;
    else if (self->envelope > self->threshold)
        self->envelope *= self->release;
    if (peak > self->threshold && peak >= self->envelope) {
        self->envelope = peak;
        self->hold_left = self->hold_frames;
    }
    if (self->envelope <= self->threshold) return;
    /* A knee that leaves the threshold with slope 1 and never reaches the ceiling. */
    const float room = self->ceiling - self->threshold, excess = self->envelope - self->threshold;
    const float gain = (self->threshold + room * excess / (room + excess)) / self->envelope;
    for (int channel = 0; channel < channels; channel++) frame[channel] *= gain;
}

float limiter_run(limiter *self, float *samples, int channels, int count) {
    const float peak = peak_of(samples, channels * count);
    if (peak <= self->threshold && self->envelope <= self->threshold) return peak;
    for (int frame = 0; frame < count; frame++) limit_frame(self, samples + frame * channels, channels);
    return peak_of(samples, channels * count);
}
