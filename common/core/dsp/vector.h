/* Four floats at once, in the compilers' own vector notation: SSE, NEON or WebAssembly SIMD from one source. */
#pragma once

#include <string.h>

enum { VECTOR_WIDTH = 4 };

typedef float vector __attribute__((vector_size(VECTOR_WIDTH * sizeof(float))));

/* From any alignment. */
static inline vector vector_load(const float *from) {
    vector loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

static inline void vector_store(float *to, vector value) { memcpy(to, &value, sizeof value); }

/* Lane i of the result is the sum of the lanes of `parts[i]`. */
static inline vector vector_sums(const vector parts[VECTOR_WIDTH]) {
    const vector first = __builtin_shufflevector(parts[0], parts[1], 0, 1, 4, 5) +
                         __builtin_shufflevector(parts[0], parts[1], 2, 3, 6, 7);
    const vector second = __builtin_shufflevector(parts[2], parts[3], 0, 1, 4, 5) +
                          __builtin_shufflevector(parts[2], parts[3], 2, 3, 6, 7);
    return __builtin_shufflevector(first, second, 0, 2, 4, 6) + __builtin_shufflevector(first, second, 1, 3, 5, 7);
}
