#include "song/importer/mixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"

enum { MAX_SWEEPS = 200 };

static const double SETTLED = 1e-4;
static const double QUIET_STRETCH = 0.03; /* of the loudest one's energy */

mixture mixture_new(int count) {
    return (mixture){count, memory_new(count, sizeof(float[SOUND_SKETCH_SIZE])), memory_new(count, sizeof(double)),
                     memory_new((size_t)count * count, sizeof(double))};
}

void mixture_add(mixture *self, int index, const sound *added) {
    for (int i = 0; i < SOUND_SKETCH_SIZE; i++) self->sketches[index][i] += added->sketch[i];
}

static double product(const float *a, const float *b, int size) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < size; i++) sum += a[i] * b[i];
    return sum;
}

void mixture_compare(mixture *self) {
    for (int a = 0; a < self->count; a++) {
        float *own = self->sketches[a];
        self->lengths[a] = sqrt(product(own, own, SOUND_SKETCH_SIZE));
        for (int i = 0; self->lengths[a] > 0 && i < SOUND_SKETCH_SIZE; i++) own[i] /= (float)self->lengths[a];
        for (int b = 0; b <= a; b++)
            self->likeness[a * self->count + b] = self->likeness[b * self->count + a] =
                product(own, self->sketches[b], SOUND_SKETCH_SIZE);
    }
}

/* Least squares with no weight below 0, by improving one weight at a time. */
static void find_weights(const mixture *self, int target, const bool allowed[], double weights[]) {
    double *wanted = memory_new(self->count, sizeof *wanted); /* how alike each is to what is still unexplained */
    memcpy(wanted, self->likeness + target * self->count, self->count * sizeof *wanted);
    double largest = 1;
    for (int sweep = 0; sweep < MAX_SWEEPS && largest > SETTLED; sweep++) {
        largest = 0;
        for (int i = 0; i < self->count; i++) {
            const double change = allowed[i] ? fmax(wanted[i], -weights[i]) : 0;
            for (int k = 0; change != 0 && k < self->count; k++) wanted[k] -= change * mixture_likeness(self, i, k);
            weights[i] += change;
            largest = fmax(largest, fabs(change));
        }
    }
    free(wanted);
}

mixture_fit mixture_explain(const mixture *self, int target, const bool allowed[]) {
    double *weights = memory_new(self->count, sizeof *weights), energies[SOUND_BLOCKS], loudest = 0;
    find_weights(self, target, allowed, weights);
    const float *own = self->sketches[target];
    float rest[SOUND_SKETCH_SIZE];
    memcpy(rest, own, sizeof rest);
    mixture_fit fit = {.by_one = 1};
    for (int k = 0; k < self->count; k++) {
        for (int i = 0; weights[k] > 0 && i < SOUND_SKETCH_SIZE; i++)
            rest[i] -= (float)weights[k] * self->sketches[k][i];
        if (allowed[k]) fit.by_one = fmin(fit.by_one, 1 - pow(fmax(mixture_likeness(self, target, k), 0), 2));
    }
    free(weights);
    for (int i = 0; i < SOUND_BLOCKS; i++) {
        energies[i] = product(own + i * SOUND_STEP_SAMPLES, own + i * SOUND_STEP_SAMPLES, SOUND_STEP_SAMPLES);
        loudest = fmax(loudest, energies[i]);
    }
    for (int i = 0; i < SOUND_BLOCKS; i++) {
        const double left = product(rest + i * SOUND_STEP_SAMPLES, rest + i * SOUND_STEP_SAMPLES, SOUND_STEP_SAMPLES);
        if (energies[i] > QUIET_STRETCH * loudest) fit.worst_stretch = fmax(fit.worst_stretch, left / energies[i]);
        fit.overall += left;
    }
    return loudest > 0 ? fit : (mixture_fit){1, 1, 1};
}

void mixture_free(mixture *self) {
    free(self->sketches);
    free(self->lengths);
    free(self->likeness);
}
