/* Stockham's form, four points at a time: each pass reads one buffer and writes the other, so nothing is reordered. */
#include "core/dsp/fft.h"

#include <math.h>

#include "core/dsp/vector.h"

static const double TURN = 6.283185307179586;

typedef struct {
    float *re, *im;
} buffer;

typedef struct {
    vector re, im;
} points;

void fft_prepare(float *twiddles, int size) {
    for (int i = 0; i < size / 4; i++) {
        twiddles[i] = (float)cos(TURN * i / size);
        twiddles[size / 4 + i] = (float)-sin(TURN * i / size);
    }
}

static inline points load(buffer from, int at) {
    return (points){vector_load(from.re + at), vector_load(from.im + at)};
}
static inline points plus(points a, points b) { return (points){a.re + b.re, a.im + b.im}; }
static inline points minus(points a, points b) { return (points){a.re - b.re, a.im - b.im}; }
static inline points times(points a, points b) {
    return (points){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline void store(buffer to, int at, points value) {
    vector_store(to.re + at, value.re);
    vector_store(to.im + at, value.im);
}

__attribute__((always_inline)) static inline void butterfly(buffer from, int at, int quarter, points turn,
                                                            points out[4]) {
    const points a = load(from, at), b = load(from, at + quarter), c = load(from, at + 2 * quarter),
                 d = load(from, at + 3 * quarter), twice = times(turn, turn);
    const points across = {b.im - d.im, d.re - b.re};
    out[0] = plus(plus(a, c), plus(b, d));
    out[1] = times(turn, plus(minus(a, c), across));
    out[2] = times(twice, minus(plus(a, c), plus(b, d)));
    out[3] = times(times(twice, turn), minus(minus(a, c), across));
}

static inline void store_transposed(float *to, vector a, vector b, vector c, vector d) {
    const vector low[2] = {vector_shuffle(a, b, 0, 4, 1, 5), vector_shuffle(c, d, 0, 4, 1, 5)};
    const vector high[2] = {vector_shuffle(a, b, 2, 6, 3, 7), vector_shuffle(c, d, 2, 6, 3, 7)};
    vector_store(to, vector_shuffle(low[0], low[1], 0, 1, 4, 5));
    vector_store(to + 4, vector_shuffle(low[0], low[1], 2, 3, 6, 7));
    vector_store(to + 8, vector_shuffle(high[0], high[1], 0, 1, 4, 5));
    vector_store(to + 12, vector_shuffle(high[0], high[1], 2, 3, 6, 7));
}

void fft_forward(const float *twiddles, int size, float *real, float *imaginary, float *work) {
    const int quarter = size / 4;
    buffer from = {real, imaginary}, to = {work, work + size};
    points out[4];
    int stride = 1;
    for (; stride <= quarter; stride *= 4) {
        for (int at = 0; stride == 1 && at < quarter; at += VECTOR_WIDTH) {
            butterfly(from, at, quarter, (points){vector_load(twiddles + at), vector_load(twiddles + quarter + at)},
                      out);
            store_transposed(to.re + 4 * at, out[0].re, out[1].re, out[2].re, out[3].re);
            store_transposed(to.im + 4 * at, out[0].im, out[1].im, out[2].im, out[3].im);
        }
        for (int first = 0; stride > 1 && first < quarter; first += stride) {
            const points turn = {(vector){0} + twiddles[first], (vector){0} + twiddles[quarter + first]};
            for (int i = 0; i < stride; i += VECTOR_WIDTH) {
                butterfly(from, first + i, quarter, turn, out);
                for (int k = 0; k < 4; k++) store(to, 4 * first + k * stride + i, out[k]);
            }
        }
        const buffer written = to;
        to = from;
        from = written;
    }
    to = (buffer){real, imaginary};
    for (int at = 0; at < size / 2; at += VECTOR_WIDTH) {
        const points a = load(from, at), b = load(from, at + size / 2);
        store(to, at, stride < size ? plus(a, b) : a);
        store(to, at + size / 2, stride < size ? minus(a, b) : b);
    }
}
