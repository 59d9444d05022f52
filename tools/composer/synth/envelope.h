/* How a level moves through a note, at SYNTH_RATE: a straight attack, then a capacitor's curves. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "synth/track.h"

/* After this many time constants a decay is at -78 dB, where a sound can stop without a click. */
enum { ENVELOPE_TIME_CONSTANTS = 9 };

typedef struct {
    double attack_s;
    double decay_s;   /* a time constant */
    double sustain;   /* from 0 to 1 */
    double release_s; /* a time constant */
} envelope_shape;

typedef struct {
    double level, rise, decay, sustain, release;
    bool attacking;
} envelope;

/* What to multiply by every frame to decay with this time constant. */
static inline double envelope_decay_factor(double seconds) {
    return seconds > 0 ? exp(-1 / (seconds * SYNTH_RATE)) : 0;
}

static inline envelope envelope_start(const envelope_shape *shape) {
    return (envelope){.rise = 1 / fmax(1, shape->attack_s * SYNTH_RATE),
                      .decay = envelope_decay_factor(shape->decay_s),
                      .sustain = shape->sustain,
                      .release = envelope_decay_factor(shape->release_s),
                      .attacking = true};
}

static inline double envelope_next(envelope *contour, bool held) {
    if (!held) {
        contour->level *= contour->release;
    } else if (contour->attacking) {
        contour->level += contour->rise;
        contour->attacking = contour->level < 1;
    } else {
        contour->level = contour->sustain + (contour->level - contour->sustain) * contour->decay;
    }
    return contour->level;
}
