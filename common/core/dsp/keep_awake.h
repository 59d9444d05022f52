/* A tone too low and quiet to hear, for amplifiers and televisions that sleep in silence and then cut the next note. */
#pragma once

#include <stdbool.h>

#define KEEP_AWAKE_HZ 15.0
#define KEEP_AWAKE_PEAK 0.003F /* -50 dBFS: 6 mV from a 2 V output, and a hundred steps at 16 bits */

/* Zero is off. */
typedef struct {
    double cycles; /* from 0 to 1 */
} keep_awake;

/* Adds it to every `stride`th sample. It starts and ends where the wave crosses zero. Real-time safe. */
void keep_awake_add(keep_awake *tone, bool wanted, double rate_hz, float *samples, int stride, int count);
