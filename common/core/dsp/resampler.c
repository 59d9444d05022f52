#include "core/dsp/resampler.h"

#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { USUAL_TAPS = 24, FRACTION_BITS = 32, BLEND_BITS = 25 };
_Static_assert(RESAMPLER_PHASES == 1 << (FRACTION_BITS - BLEND_BITS), "the fraction's top bits pick the phase");

static const double PI = 3.14159265358979323846;
/* 90 dB of rejection; with the usual taps, flat to 18 kHz. */
static const double KAISER_BETA = 9;
/* Opus carries nothing above 20 kHz, so down to a 40 kHz device there is nothing to alias. */
static const double WIDEST_UNFILTERED_STEP = 1.2;
/* Of the output's Nyquist frequency, so that the transition band ends near it. */
static const double FILTERED_BANDWIDTH = 0.86;

/* Reading a sample this far from its position errs by -100 dB at 16 kHz. */
static const double ON_SAMPLE_FRAMES = 4e-6;

static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; term > 1e-10 * sum; k++) sum += term *= x * x / (4.0 * k * k);
    return sum;
}

void resampler_init(resampler *sinc, double nominal_step) {
    assert(nominal_step > 0 && nominal_step <= RESAMPLER_MAX_STEP);
    const int filtered = nominal_step > WIDEST_UNFILTERED_STEP;
    const double bandwidth = filtered ? FILTERED_BANDWIDTH / nominal_step : 1, window_peak = bessel_i0(KAISER_BETA);
    sinc->taps = filtered ? VECTOR_WIDTH * (int)ceil(32 * nominal_step / VECTOR_WIDTH) : USUAL_TAPS;
    const int reach = resampler_reach(sinc);
    for (int phase = 0; phase <= RESAMPLER_PHASES; phase++)
        for (int tap = 0; tap < sinc->taps; tap++) {
            const double distance = tap + 1 - reach - (double)phase / RESAMPLER_PHASES, edge = distance / reach;
            const double ideal = distance == 0 ? bandwidth : sin(PI * bandwidth * distance) / (PI * distance);
            const double window = bessel_i0(KAISER_BETA * sqrt(1 - edge * edge)) / window_peak;
            sinc->kernels[phase * sinc->taps + tap] = (float)(ideal * window);
        }
}

int resampler_reach(const resampler *sinc) { return sinc->taps / 2; }

/* How far a position is from its phase toward the next. */
static inline float blend_at(uint64_t at) {
    return (float)(int32_t)(at & ((1 << BLEND_BITS) - 1)) * (1 / (float)(1 << BLEND_BITS));
}

/* Inlined with constant `taps` and `channels`, the inner loops unroll completely. */
__attribute__((always_inline)) static inline void convolve(const float *kernels, int taps, const float *const in[],
                                                           int channels, uint64_t at, uint64_t step, float *const out[],
                                                           int count) {
    for (int frame = 0; frame < count; frame += VECTOR_WIDTH) {
        vector sums[2][VECTOR_WIDTH];
        for (int lane = 0; lane < VECTOR_WIDTH; lane++, at += step) {
            const size_t first = (size_t)(at >> FRACTION_BITS) + 1 - taps / 2;
            const float *kernel = kernels + ((uint32_t)at >> BLEND_BITS) * taps;
            const float blend = blend_at(at);
            vector sum[2] = {{0}, {0}};
            for (int tap = 0; tap < taps; tap += VECTOR_WIDTH) {
                const vector before = vector_load(kernel + tap);
                const vector weights = before + (vector_load(kernel + taps + tap) - before) * blend;
                for (int c = 0; c < channels; c++) sum[c] += weights * vector_load(in[c] + first + tap);
            }
            for (int c = 0; c < channels; c++) sums[c][lane] = sum[c];
        }
        for (int c = 0; c < channels; c++) vector_store(out[c] + frame, vector_sums(sums[c]));
    }
}

#ifdef __x86_64__
/* The same for the usual taps, eight at once, which most x86 processors since 2013 can do. */
__attribute__((target("avx2,fma"), always_inline)) static inline void
convolve_wide(const float *kernels, const float *const in[], int channels, uint64_t at, uint64_t step,
              float *const out[], int count) {
    for (int frame = 0; frame < count; frame += VECTOR_WIDTH) {
        __m256 sums[2][VECTOR_WIDTH];
        for (int lane = 0; lane < VECTOR_WIDTH; lane++, at += step) {
            const size_t first = (size_t)(at >> FRACTION_BITS) + 1 - USUAL_TAPS / 2;
            const float *kernel = kernels + ((uint32_t)at >> BLEND_BITS) * USUAL_TAPS;
            const __m256 blend = _mm256_set1_ps(blend_at(at));
            for (int c = 0; c < channels; c++) sums[c][lane] = _mm256_setzero_ps();
            for (int tap = 0; tap < USUAL_TAPS; tap += 8) {
                const __m256 before = _mm256_loadu_ps(kernel + tap);
                const __m256 weights =
                    _mm256_fmadd_ps(_mm256_loadu_ps(kernel + USUAL_TAPS + tap) - before, blend, before);
                for (int c = 0; c < channels; c++)
                    sums[c][lane] = _mm256_fmadd_ps(weights, _mm256_loadu_ps(in[c] + first + tap), sums[c][lane]);
            }
        }
        for (int c = 0; c < channels; c++) {
            const __m256 halves =
                _mm256_hadd_ps(_mm256_hadd_ps(sums[c][0], sums[c][1]), _mm256_hadd_ps(sums[c][2], sums[c][3]));
            _mm_storeu_ps(out[c] + frame, _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1));
        }
    }
}

__attribute__((target("avx2,fma"))) static void read_wide(const float *kernels, const float *const in[], int channels,
                                                          uint64_t at, uint64_t step, float *const out[], int count) {
    if (channels == 1)
        convolve_wide(kernels, in, 1, at, step, out, count);
    else
        convolve_wide(kernels, in, 2, at, step, out, count);
}
#endif

void resampler_read(const resampler *sinc, const float *const in[], int channels, double position, double step,
                    float *const out[], int count) {
    /* Offline there are no clocks to follow, and the sinc would only copy. */
    if (sinc->taps == USUAL_TAPS && fabs(position - round(position)) + count * fabs(step - 1) < ON_SAMPLE_FRAMES) {
        for (int c = 0; c < channels; c++) memcpy(out[c], in[c] + lround(position), count * sizeof *out[c]);
        return;
    }
    const uint64_t at = (uint64_t)ldexp(position, FRACTION_BITS), by = (uint64_t)(ldexp(step, FRACTION_BITS) + 0.5);
    if (sinc->taps != USUAL_TAPS) convolve(sinc->kernels, sinc->taps, in, channels, at, by, out, count);
#ifdef __x86_64__
    else if (vector_has_avx2())
        read_wide(sinc->kernels, in, channels, at, by, out, count);
#endif
    else if (channels == 1)
        convolve(sinc->kernels, USUAL_TAPS, in, 1, at, by, out, count);
    else
        convolve(sinc->kernels, USUAL_TAPS, in, 2, at, by, out, count);
}
