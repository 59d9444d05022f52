/* Continues audio past its edge by linear prediction, so that a filter or a codec meets no step there. */
#pragma once

#include "song/importer/stereo.h"

enum {
    PREDICT_ORDER = 32,
    PREDICT_HISTORY = 2048, /* frames that a predictor learns from: nearly two cycles of a bass's lowest note */
};

typedef enum { PREDICT_BACKWARD = -1, PREDICT_FORWARD = 1 } predict_direction;

typedef struct {
    predict_direction direction;
    int order; /* less than the frames it learnt from */
    double weights[STEREO_CHANNELS][PREDICT_ORDER];
} predictor;

/* Learns from up to `known` frames that come before `next`, going in `direction`. */
predictor predict_learn(const stereo *next, int known, predict_direction direction);

/* Fills `count` frames, from `next` on in the predictor's direction, from the frames that come before. */
void predict_run(const predictor *learnt, stereo *next, int count);

/* Both of those, with the farther half fading to silence. */
void predict_extend(stereo *next, int known, predict_direction direction, int count);
