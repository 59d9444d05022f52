#include "song/importer/spectrum.h"

#include <kiss_fft.h>
#include <kiss_fftr.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "os/memory.h"

enum {
    BAND_BINS = 32,           /* 62 Hz, which share one gain and phase */
    LAGS = 2 * SPECTRUM_BINS, /* round the ring */
};

static kiss_fft_cfg lag_plan; /* kept, since a plan costs more than a transform */

static void make_lag_plan(void) { lag_plan = memory_checked(kiss_fft_alloc(LAGS, 1, NULL, NULL)); }

void spectrum_wrap(float ring[SPECTRUM_RING_SAMPLES], int64_t position, const float *samples, int count, float from,
                   float to) {
    float *place = ring + position % SPECTRUM_RING_SAMPLES;
    const float slope = (to - from) / SPECTRUM_GAIN_SAMPLES;
    const float first = from + slope * (float)(position % SPECTRUM_GAIN_SAMPLES);
    for (int i = 0; i < count; i++) place[i] += (first + slope * (float)i) * samples[i];
}

void spectrum_of_ring(spectrum *self, const float ring[SPECTRUM_RING_SAMPLES]) {
    kiss_fft_cpx bins[SPECTRUM_RING_SAMPLES / 2 + 1];
    kiss_fftr_cfg plan = memory_checked(kiss_fftr_alloc(SPECTRUM_RING_SAMPLES, 0, NULL, NULL));
    kiss_fftr(plan, ring, bins);
    kiss_fftr_free(plan);
    memcpy(self->bins, bins, sizeof self->bins);
}

void spectrum_add(spectrum *self, const spectrum *added, float weight) {
    for (int i = 0; i < SPECTRUM_BINS; i++) self->bins[i] += weight * added->bins[i];
}

static double power(double complex value) { return creal(value) * creal(value) + cimag(value) * cimag(value); }

/* In LAGS of the ring. Bins count nearly alike, so that the period of a loud note is not taken for the delay. */
static int find_delay(const spectrum *target, const spectrum *source) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    kiss_fft_cpx products[LAGS] = {0}, likeness[LAGS];
    for (int i = 0; i < SPECTRUM_BINS; i++) {
        const double complex product = (double complex)target->bins[i] * conjf(source->bins[i]);
        const double root = sqrt(sqrt(sqrt(power(product)))), scale = root > 0 ? 1 / (root * root * root) : 0;
        products[i] = (kiss_fft_cpx){(float)(scale * creal(product)), (float)(scale * cimag(product))};
    }
    pthread_once(&once, make_lag_plan);
    kiss_fft(lag_plan, products, likeness);
    int best = 0;
    for (int lag = 1; lag < LAGS; lag++)
        if (power(likeness[lag].r + I * likeness[lag].i) > power(likeness[best].r + I * likeness[best].i)) best = lag;
    return best;
}

/* A band counts by its level, not by its energy, or the bass alone would decide. */
double spectrum_unexplained(const spectrum *target, const spectrum *source) {
    const double complex step = cexp(2 * M_PI * I * find_delay(target, source) / LAGS);
    double complex turn = 1;
    double all = 0, explained = 0;
    for (int first = 0; first < SPECTRUM_BINS; first += BAND_BINS) {
        double complex both = 0;
        double own = 0, other = 0;
        for (int i = first; i < first + BAND_BINS; i++, turn *= step) {
            both += turn * target->bins[i] * conjf(source->bins[i]);
            own += power(target->bins[i]);
            other += power(source->bins[i]);
        }
        all += sqrt(own);
        if (own * other > 0) explained += sqrt(own) * power(both) / (own * other);
    }
    return all > 0 ? 1 - explained / all : 1;
}
