#include "tools/cli/calibrate/response.h"

#include <assert.h>
#include <kiss_fft.h>
#include <math.h>
#include <soxr.h>
#include <stdlib.h>

#include "os/memory.h"

enum { BINS = RESPONSE_HEARD_FRAMES };

typedef struct {
    double from_hz, to_hz;
} band;

static const band SHARP = {SWEEP_FROM_HZ + 100, SWEEP_TO_HZ - 200}; /* without the sweep's fades */
static const band LOUD = {400, 6400};
static const double BIN_HZ = (double)SONG_RATE / BINS;
static const double PASSED_SHARE = 0.45; /* of a microphone's rate */

/* A float complex is laid out as the library's pair of floats is. */
static void transform(kiss_fft_cfg plan, const float complex *in, float complex *out) {
    kiss_fft(plan, (const kiss_fft_cpx *)in, (kiss_fft_cpx *)out);
}

/* Resampling to server time takes out both the microphone's rate and its crystal's error. */
static void resample(const recording *heard, float complex *out) {
    float *samples = memory_new(BINS, sizeof *samples);
    const soxr_error_t error = soxr_oneshot(heard->rate_hz, SONG_RATE, 1, heard->samples, heard->count, NULL, samples,
                                            BINS, &(size_t){0}, NULL, NULL, NULL);
    assert(!error);
    for (int i = 0; i < BINS; i++) out[i] = samples[i];
    free(samples);
}

/* Hann's window keeps the ringing before an arrival over 30 dB down. */
static double hann(double share) { return share > 0 && share < 1 ? pow(sin(M_PI * share), 2) : 0; }

static double sharp_weight(band kept, double hz) { return hann((hz - kept.from_hz) / (kept.to_hz - kept.from_hz)); }

/* Pink, so that an octave counts for its place in the band and not for its width. */
static double loud_weight(band kept, double hz) {
    return sqrt(hann(log(hz / kept.from_hz) / log(kept.to_hz / kept.from_hz)) / hz);
}

/* Scaled so that a path which changes nothing has an energy of 1. */
static void deconvolve(kiss_fft_cfg inverse, const float complex *heard, const float complex *played, band kept,
                       double (*weight_at)(band kept, double hz), float complex out[RESPONSE_FRAMES]) {
    float complex *spectrum = memory_new(BINS, sizeof *spectrum), *whole = memory_new(BINS, sizeof *whole);
    double energy = 0;
    for (int bin = (int)(kept.from_hz / BIN_HZ); bin < kept.to_hz / BIN_HZ; bin++) {
        const double weight = weight_at(kept, bin * BIN_HZ);
        spectrum[bin] = (float)weight * heard[bin] / played[bin];
        energy += weight * weight * BINS;
    }
    transform(inverse, spectrum, whole);
    const float scale = (float)(1 / sqrt(energy));
    for (int i = 0; i < RESPONSE_FRAMES; i++) out[i] = scale * whole[i];
    free(spectrum);
    free(whole);
}

response *response_of(const recording *heard) {
    kiss_fft_cfg forward = memory_checked(kiss_fft_alloc(BINS, 0, NULL, NULL));
    kiss_fft_cfg inverse = memory_checked(kiss_fft_alloc(BINS, 1, NULL, NULL));
    float complex *signal = memory_new(3 * (size_t)BINS, sizeof *signal);
    float complex *played_spectrum = signal + BINS, *heard_spectrum = played_spectrum + BINS;
    for (int i = 0; i < SWEEP_FRAMES; i++) signal[i] = sweep_sample(i);
    transform(forward, signal, played_spectrum);
    resample(heard, signal);
    transform(forward, signal, heard_spectrum);

    response *self = memory_new(1, sizeof *self);
    const band sharp = {SHARP.from_hz, fmin(SHARP.to_hz, PASSED_SHARE * heard->rate_hz)};
    deconvolve(inverse, heard_spectrum, played_spectrum, sharp, sharp_weight, self->sharp);
    deconvolve(inverse, heard_spectrum, played_spectrum, LOUD, loud_weight, self->loud);
    self->first_ms = -1000 * heard->due_index / heard->rate_hz;
    self->width_ms = 1000 * 2 / (sharp.to_hz - sharp.from_hz);
    free(signal);
    kiss_fft_free(forward);
    kiss_fft_free(inverse);
    return self;
}
