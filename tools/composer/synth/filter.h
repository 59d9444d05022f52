/* Filters at SYNTH_RATE, built from trapezoidal integrators so that they stay stable while they are swept. */
#pragma once

#include <math.h>

#include "synth/track.h"

/* Unity gain for small signals, bending smoothly toward -1 and 1. */
static inline double saturate(double input) { return input / sqrt(1 + input * input); }

static inline double filter_integrator_gain(double hz) { return tan(M_PI * fmin(hz, 20000) / SYNTH_RATE); }

/* A four-pole low-pass whose input stage saturates, like a transistor ladder's. */
typedef struct {
    double stages[4];
    double pole, feedback, loop_gain;
} ladder;

/* `resonance` is from 0 to 1, where the filter starts to whistle. */
static inline void ladder_tune(ladder *filter, double cutoff_hz, double resonance) {
    double gain = filter_integrator_gain(cutoff_hz);
    double pole = gain / (1 + gain);
    filter->pole = pole;
    filter->feedback = 4 * resonance;
    filter->loop_gain = 1 / (1 + filter->feedback * pole * pole * pole * pole);
}

static inline double ladder_run(ladder *filter, double input) {
    /* Solving for the output that the stages hold already keeps a frame's delay out of the feedback. */
    double held = 0;
    for (int i = 0; i < 4; i++) held = held * filter->pole + filter->stages[i] * (1 - filter->pole);
    double signal = saturate((input - filter->feedback * held) * filter->loop_gain);
    for (int i = 0; i < 4; i++) {
        double change = (signal - filter->stages[i]) * filter->pole;
        signal = filter->stages[i] + change;
        filter->stages[i] = signal + change;
    }
    return signal;
}

/* A two-pole state-variable filter. */
typedef struct {
    double band_state, low_state;
    double gain, damping, loop_gain;
} two_pole;

typedef struct {
    double low, band, high; /* each has unity gain in its pass band */
} two_pole_outputs;

static inline two_pole two_pole_new(double hz, double q) {
    double gain = filter_integrator_gain(hz);
    return (two_pole){.gain = gain, .damping = 1 / q, .loop_gain = 1 / (1 + gain * (gain + 1 / q))};
}

static inline two_pole_outputs two_pole_run(two_pole *filter, double input) {
    double fed_back = (filter->damping + filter->gain) * filter->band_state + filter->low_state;
    double high = (input - fed_back) * filter->loop_gain;
    double band = filter->band_state + filter->gain * high;
    double low = filter->low_state + filter->gain * band;
    filter->band_state = band + filter->gain * high;
    filter->low_state = low + filter->gain * band;
    return (two_pole_outputs){low, band * filter->damping, high};
}
