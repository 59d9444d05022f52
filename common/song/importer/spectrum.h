/* A spectrum of a whole track, with phases. It is that of the waveform wrapped round a ring of half a second, under a
 * gain that wanders between 1 and -1 alike for all tracks. So spectra add up as their tracks do, and a filter or a
 * short delay does to one what it does to the track. That finds a mix whose waveform mastering has changed. */
#pragma once

#include <complex.h>
#include <stdint.h>

enum {
    SPECTRUM_RING_SAMPLES = 8192, /* at ONSETS_RATE */
    SPECTRUM_BINS = 2048,         /* up to 4 kHz */
    SPECTRUM_GAIN_SAMPLES = SPECTRUM_RING_SAMPLES / 2,
};

typedef struct {
    float complex bins[SPECTRUM_BINS];
} spectrum;

/* Adds samples that start at `position` and lie within one stretch of SPECTRUM_GAIN_SAMPLES, over which the gain goes
 * from `from` to `to`. */
void spectrum_wrap(float ring[SPECTRUM_RING_SAMPLES], int64_t position, const float *samples, int count, float from,
                   float to);

void spectrum_of_ring(spectrum *self, const float ring[SPECTRUM_RING_SAMPLES]);

void spectrum_add(spectrum *self, const spectrum *added, float weight);

/* The share of `target` that is left when `source` is delayed and equalised to match it. 1 if either is silent. */
double spectrum_unexplained(const spectrum *target, const spectrum *source);
