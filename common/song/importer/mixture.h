/* Finds how much of one sketch is a sum of others, each at a level of its own and none upside down. */
#pragma once

#include "song/importer/sound.h"

typedef struct {
    int count;
    float (*sketches)[SOUND_SKETCH_SIZE]; /* each of length 1, or 0 */
    double *lengths;                      /* before that */
    double *likeness;                     /* the cosine of each pair */
} mixture;

/* Shares of the target's energy that the fit leaves unexplained. */
typedef struct {
    double overall;
    double worst_stretch; /* among those that are not quiet */
    double by_one;        /* with the best single other */
} mixture_fit;

/* With silent sketches, to add to. */
mixture mixture_new(int count);

void mixture_add(mixture *self, int index, const sound *added);

/* Call it once all are added. */
void mixture_compare(mixture *self);

static inline double mixture_likeness(const mixture *self, int a, int b) { return self->likeness[a * self->count + b]; }

/* From those that are `allowed`, which the target must not be. */
mixture_fit mixture_explain(const mixture *self, int target, const bool allowed[]);

void mixture_free(mixture *self);
