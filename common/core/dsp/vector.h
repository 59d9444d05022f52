/* Four floats at once, in the compilers' own vector notation: SSE, NEON or WebAssembly SIMD from one source. */
#pragma once

#include <stdbool.h>
#include <string.h>

enum { VECTOR_WIDTH = 4 };

typedef float vector __attribute__((vector_size(VECTOR_WIDTH * sizeof(float))));

/* The four lanes at these constant indices, where 0 to 3 are those of `a` and 4 to 7 those of `b`. GCC has had clang's
 * way to say so only since version 12. */
#ifdef __clang__
#define vector_shuffle(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
typedef int vector_lanes __attribute__((vector_size(VECTOR_WIDTH * sizeof(int))));
#define vector_shuffle(a, b, ...) __builtin_shuffle(a, b, (vector_lanes){__VA_ARGS__})
#endif

#ifdef __x86_64__
/* For a second copy of a function, with all that it calls, for what most x86 processors since 2013 can do. */
#ifdef __clang__
#define VECTOR_AVX2_COPY __attribute__((target("avx2,fma"), flatten))
#else /* in strict C, GCC fuses a multiplication with an addition only if it is told to */
#define VECTOR_AVX2_COPY __attribute__((target("avx2,fma"), flatten, optimize("fp-contract=fast")))
#endif

static inline bool vector_has_avx2(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
#endif

/* From any alignment. */
static inline vector vector_load(const float *from) {
    vector loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

static inline void vector_store(float *to, vector value) { memcpy(to, &value, sizeof value); }

/* Lane i of the result is the sum of the lanes of `parts[i]`. */
static inline vector vector_sums(const vector parts[VECTOR_WIDTH]) {
    const vector first =
        vector_shuffle(parts[0], parts[1], 0, 1, 4, 5) + vector_shuffle(parts[0], parts[1], 2, 3, 6, 7);
    const vector second =
        vector_shuffle(parts[2], parts[3], 0, 1, 4, 5) + vector_shuffle(parts[2], parts[3], 2, 3, 6, 7);
    return vector_shuffle(first, second, 0, 2, 4, 6) + vector_shuffle(first, second, 1, 3, 5, 7);
}
