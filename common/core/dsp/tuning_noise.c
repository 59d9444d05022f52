#include "core/dsp/tuning_noise.h"

#include <string.h>

#include "core/dsp/fade.h"

/* The ear's critical bands, in bins. They start at 190 Hz, since a phone does not play what lies below. */
static const uint8_t BAND_EDGES[] = {4,  6,  8,  11, 13, 16, 20,  23,  27,  32, 37,
                                     43, 49, 58, 67, 79, 94, 113, 137, 164, 216};
enum { BANDS = sizeof BAND_EDGES - 1, FLATTENING_STEPS = 40 };
enum { TOP_FIRST_BIN = 304, EDGE_BINS = 32 }; /* so it is at half its power by 15 kHz */

/* Noise is masked 12 dB below the music of its own band, and by 10 dB less for each band above or 25 for each below. */
static const float OWN_BAND = 0.063F, UPWARD = 0.1F, DOWNWARD = 0.003F;
static const float WHOLE = 0.0093F, FLATTENING = 0.8F;

/* SplitMix64's mixer. */
static uint64_t scramble(uint64_t x) {
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

void tuning_noise_bins(uint32_t seed, int64_t window, int first_bin, int end_bin, float *real, float *imaginary) {
    static const float PARTS[] = {0.70710678F, -0.70710678F};
    const uint64_t key = scramble(scramble(seed) + (uint64_t)window);
    uint64_t bits = 0;
    for (int bin = first_bin; bin < end_bin; bin++, bits >>= 2) {
        const int place = (bin - NOISE_FIRST_BIN) % 32;
        if (!place || bin == first_bin) bits = scramble(key + (uint64_t)(bin - place)) >> 2 * place;
        real[bin - first_bin] = PARTS[bits & 1];
        imaginary[bin - first_bin] = PARTS[bits >> 1 & 1];
    }
}

static float width_of(int band) { return (float)(BAND_EDGES[band + 1] - BAND_EDGES[band]); }

/* Cuts the densest bands first: the music drowns them anyway, and the wide ones above time the sound best. */
static void limit_total(float density[BANDS], float limit) {
    for (int step = 0;; step++) {
        float total = 0, densest = 0;
        for (int band = 0; band < BANDS; band++) {
            total += density[band] * width_of(band);
            if (density[band] > densest) densest = density[band];
        }
        if (total <= limit) return;
        const float ceiling = step < FLATTENING_STEPS ? FLATTENING * densest : limit / NOISE_END_BIN;
        for (int band = 0; band < BANDS; band++)
            if (density[band] > ceiling) density[band] = ceiling;
        if (step == FLATTENING_STEPS) return;
    }
}

/* With soft edges, for a sharp one would ring before each arrival. */
static void spread(float *bins, int first_bin, float power) {
    const int count = NOISE_HIGH_END_BIN - first_bin;
    for (int i = 0; i < count; i++) {
        const float inside = ((float)(i < count / 2 ? i : count - 1 - i) + 0.5F) / EDGE_BINS;
        bins[first_bin + i] += power / (float)(count - EDGE_BINS) * fade_in(inside);
    }
}

void tuning_noise_hide(const float music[NOISE_END_BIN], float whole_power, noise_shares shares,
                       float allowed[NOISE_HIGH_END_BIN]) {
    float masked[BANDS] = {0};
    for (int band = 0; band < BANDS; band++) {
        for (int bin = BAND_EDGES[band]; bin < BAND_EDGES[band + 1]; bin++) masked[band] += OWN_BAND * music[bin];
        if (band) masked[band] += UPWARD * masked[band - 1];
    }
    for (int band = BANDS - 2; band >= 0; band--) masked[band] += DOWNWARD * masked[band + 1];
    for (int band = 0; band < BANDS; band++)
        masked[band] = BAND_EDGES[band] < NOISE_FIRST_BIN ? 0 : masked[band] / width_of(band);
    limit_total(masked, (1 - shares.top - shares.high) * WHOLE * whole_power);
    memset(allowed, 0, NOISE_HIGH_END_BIN * sizeof *allowed);
    for (int band = 0; band < BANDS; band++)
        for (int bin = BAND_EDGES[band]; bin < BAND_EDGES[band + 1]; bin++) allowed[bin] = masked[band];
    spread(allowed, TOP_FIRST_BIN, shares.top * WHOLE * whole_power);
    spread(allowed, NOISE_HIGH_FIRST_BIN, shares.high * WHOLE * whole_power);
}
