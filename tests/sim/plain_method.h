/* The method to beat: take each burst's shortest round trip, and average the latest offsets with no slope. */
#pragma once

#include "core/clock/burst.h"

enum { PLAIN_METHOD_BURSTS = 32 }; /* about its best on `wifi`: fewer are noisier, and more lag the drift */

typedef struct {
    double offsets_ns[PLAIN_METHOD_BURSTS];
    double last_sent_ns;
    long count;
} plain_method;

/* A repeat of the last sample is ignored. */
static inline void plain_method_add(plain_method *plain, const exchange *best) {
    if (best->sent_ns == plain->last_sent_ns) return;
    plain->last_sent_ns = best->sent_ns;
    plain->offsets_ns[plain->count++ % PLAIN_METHOD_BURSTS] = exchange_offset_ns(best);
}

static inline double plain_method_offset_ns(const plain_method *plain) {
    const long count = plain->count < PLAIN_METHOD_BURSTS ? plain->count : PLAIN_METHOD_BURSTS;
    double sum = 0;
    for (long i = 0; i < count; i++) sum += plain->offsets_ns[i];
    return sum / (double)count;
}
