/* Sources of sound at SYNTH_RATE. Each call gives the next sample, between about -1 and 1. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "synth/track.h"

typedef struct {
    double phase; /* in cycles, from 0 to 1 */
    double step;  /* cycles per frame */
} oscillator;

static inline void oscillator_tune(oscillator *source, double hz) { source->step = hz / SYNTH_RATE; }

static inline void oscillator_advance(oscillator *source) {
    source->phase += source->step;
    if (source->phase >= 1) source->phase -= 1;
}

/* A ramp whose jump is spread over the two frames round it by a polynomial band-limited step. */
static inline double oscillator_ramp_at(double phase, double step) {
    double ramp = 2 * phase - 1;
    if (phase < step) return ramp + pow(1 - phase / step, 2);
    if (phase > 1 - step) return ramp - pow(1 - (1 - phase) / step, 2);
    return ramp;
}

/* A saw, less `pulse` times a second saw `width` of a cycle later: 0 is a saw, and 1 a pulse with no DC. */
static inline double oscillator_wave(oscillator *source, double pulse, double width) {
    oscillator_advance(source);
    double later = source->phase + width;
    return oscillator_ramp_at(source->phase, source->step) -
           pulse * oscillator_ramp_at(later < 1 ? later : later - 1, source->step);
}

static inline double oscillator_square(oscillator *source) { return oscillator_wave(source, 1, 0.5); }

static inline double oscillator_sine(oscillator *source) {
    oscillator_advance(source);
    return sin(2 * M_PI * source->phase);
}

/* White noise that depends only on its seed, so that every build of a sound is the same. */
typedef struct {
    uint64_t state;
} noise;

static inline double noise_next(noise *source) {
    source->state = source->state * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX constants */
    return (double)(source->state >> 32) / 2147483648.0 - 1;
}

/* A place in a cycle, from 0 to 1. */
static inline double noise_phase(noise *source) { return (noise_next(source) + 1) / 2; }
