/* The method to beat: take each burst's shortest round trip, and average the latest offsets with no slope. */
#pragma once

#include "core/clock/burst.h"

/* Averages of 1, 4, 16 and 64 bursts are all scored, and the best in hindsight counts. */
enum { PLAIN_METHOD_LENGTHS = 4, PLAIN_METHOD_BURSTS = 64 };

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

static inline double plain_method_offset_ns(const plain_method *plain, int length_index) {
    const long length = 1L << 2 * length_index, count = plain->count < length ? plain->count : length;
    double sum = 0;
    for (long i = plain->count - count; i < plain->count; i++) sum += plain->offsets_ns[i % PLAIN_METHOD_BURSTS];
    return sum / (double)count;
}
