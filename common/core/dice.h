/* Seeded choices in whole numbers, so that every machine makes the same ones. */
#pragma once

#include <stdint.h>

static inline uint32_t dice_mix(uint32_t seed, uint32_t salt) {
    uint64_t mixed = ((uint64_t)seed << 32 | salt) + 1;
    for (int round = 0; round < 3; round++) mixed = (mixed ^ mixed >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(mixed >> 32);
}

typedef struct {
    uint32_t seed, throws;
} dice;

static inline int dice_below(dice *self, int limit) { return (int)(dice_mix(self->seed, self->throws++) % limit); }

/* From 0 to just under 1. */
static inline double dice_share(dice *self) { return dice_mix(self->seed, self->throws++) * 0x1p-32; }
