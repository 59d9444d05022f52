/* Seeded random numbers that are the same on every machine. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    unsigned short state[3];
} random_source;

/* From 0 up to 1. */
static inline double random_share(random_source *source) { return erand48(source->state); }

static inline random_source random_from_seed(unsigned seed) {
    const uint64_t spread = (seed + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return (random_source){{(uint16_t)(spread >> 16), (uint16_t)(spread >> 32), (uint16_t)(spread >> 48)}};
}

static inline int random_below(random_source *source, int limit) { return (int)(random_share(source) * limit); }

static inline double random_within(random_source *source, double limit) {
    return limit * (2 * random_share(source) - 1);
}

static inline double random_between(random_source *source, double low, double high) {
    return low + (high - low) * random_share(source);
}

static inline double random_log_normal(random_source *source, double median, double sigma) {
    const double radius = sqrt(-2 * log(1 - random_share(source)));
    return median * exp(sigma * radius * cos(2 * M_PI * random_share(source)));
}
