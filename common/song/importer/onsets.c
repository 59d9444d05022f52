#include "song/importer/onsets.h"

#include <kiss_fftr.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"

enum {
    SHORT_SAMPLES = 256, /* sharp in time, for onsets */
    LONG_SAMPLES = 2048, /* tells semitones apart from 130 Hz up */
    BINS = SHORT_SAMPLES / 2,
    FIRST_PITCH_BIN = 8,
    END_PITCH_BIN = 256,
};

/* Up to 220 Hz, to 2 kHz, and the rest. */
static const int BAND_EDGES[BAND_COUNT + 1] = {1, 4, 32, BINS - 1};

typedef struct {
    kiss_fftr_cfg plan;
    int size;
    float window[LONG_SAMPLES];
} transform;

struct onsets_work {
    transform quick, slow;
    float recent[LONG_SAMPLES];
    float before[3][BINS]; /* the last spectra, in turn */
    int pitch_of_bin[END_PITCH_BIN];
};

static void plan_transform(transform *self, int size) {
    self->plan = memory_checked(kiss_fftr_alloc(size, 0, NULL, NULL));
    self->size = size;
    for (int i = 0; i < size; i++) self->window[i] = (float)(0.5 - 0.5 * cos(2 * M_PI * (i + 0.5) / size));
}

onsets onsets_new(int max_hops) {
    onsets made = {.chromas = memory_new(max_hops / ONSETS_HOPS_PER_CHROMA + 1, sizeof(chroma)),
                   .work = memory_new(1, sizeof *made.work)};
    for (int band = 0; band < BAND_COUNT; band++) made.rises[band] = memory_new(max_hops + 1, sizeof(float));
    plan_transform(&made.work->quick, SHORT_SAMPLES);
    plan_transform(&made.work->slow, LONG_SAMPLES);
    for (int bin = FIRST_PITCH_BIN; bin < END_PITCH_BIN; bin++)
        made.work->pitch_of_bin[bin] =
            (int)lround(ONSETS_PITCHES * log2((double)bin * ONSETS_RATE / LONG_SAMPLES / 27.5)) % ONSETS_PITCHES;
    return made;
}

/* The magnitudes of the first `count` bins of the latest audio. */
static void take_spectrum(const transform *self, const float *recent, float *magnitudes, int count) {
    float windowed[LONG_SAMPLES];
    kiss_fft_cpx bins[LONG_SAMPLES / 2 + 1];
    for (int i = 0; i < self->size; i++) windowed[i] = self->window[i] * recent[LONG_SAMPLES - self->size + i];
    kiss_fftr(self->plan, windowed, bins);
    for (int i = 0; i < count; i++) magnitudes[i] = sqrtf(bins[i].r * bins[i].r + bins[i].i * bins[i].i);
}

static float larger(float a, float b) { return a > b ? a : b; }

/* A rise counts from the highest of the last spectra, so that the beating of held notes is none. The root evens out
 * loud and soft notes at any overall level. */
static void add_rises(onsets *self) {
    float now[BINS], rise[BINS], (*before)[BINS] = self->work->before;
    take_spectrum(&self->work->quick, self->work->recent, now, BINS);
    for (int i = 0; i < BINS; i++) {
        now[i] = sqrtf(now[i]);
        rise[i] = larger(now[i] - larger(before[0][i], larger(before[1][i], before[2][i])), 0);
    }
    memcpy(before[self->count % 3], now, sizeof now);
    for (int band = 0; band < BAND_COUNT; band++)
        for (int i = BAND_EDGES[band]; i < BAND_EDGES[band + 1]; i++) self->rises[band][self->count] += rise[i];
}

static void add_chroma(onsets *self) {
    float now[END_PITCH_BIN + 1];
    take_spectrum(&self->work->slow, self->work->recent, now, END_PITCH_BIN + 1);
    chroma *added = &self->chromas[self->count / ONSETS_HOPS_PER_CHROMA - 1];
    for (int i = FIRST_PITCH_BIN; i < END_PITCH_BIN; i++)
        if (now[i] > now[i - 1] && now[i] >= now[i + 1]) added->pitches[self->work->pitch_of_bin[i]] += now[i];
}

void onsets_add_hop(onsets *self, const float samples[ONSETS_HOP_SAMPLES]) {
    enum { KEPT = LONG_SAMPLES - ONSETS_HOP_SAMPLES };
    float *recent = self->work->recent;
    memmove(recent, recent + ONSETS_HOP_SAMPLES, KEPT * sizeof *recent);
    memcpy(recent + KEPT, samples, ONSETS_HOP_SAMPLES * sizeof *recent);
    add_rises(self);
    if (++self->count % ONSETS_HOPS_PER_CHROMA == 0) add_chroma(self);
}

int onsets_chroma_at(double seconds) {
    return (int)ceil((seconds * ONSETS_RATE + LONG_SAMPLES / 2.0) / (ONSETS_HOP_SAMPLES * ONSETS_HOPS_PER_CHROMA)) - 1;
}

void onsets_free(onsets *self) {
    kiss_fftr_free(self->work->quick.plan);
    kiss_fftr_free(self->work->slow.plan);
    for (int band = 0; band < BAND_COUNT; band++) free(self->rises[band]);
    free(self->chromas);
    free(self->work);
}
