/* Where notes begin in a stream of mono audio, and which pitches sound. */
#pragma once

enum {
    ONSETS_RATE = 16000,
    ONSETS_HOP_SAMPLES = 128,
    ONSETS_HOPS_PER_SECOND = ONSETS_RATE / ONSETS_HOP_SAMPLES,
    ONSETS_HOPS_PER_CHROMA = 12,
    ONSETS_PITCHES = 12,
};

enum { BAND_LOW, BAND_MIDDLE, BAND_HIGH, BAND_COUNT };

typedef struct {
    float pitches[ONSETS_PITCHES];
} chroma;

typedef struct {
    int count;                /* of hops so far */
    float *rises[BAND_COUNT]; /* of the spectrum at each hop; a note that starts at hop n peaks there */
    chroma *chromas;          /* count / ONSETS_HOPS_PER_CHROMA of them */
    struct onsets_work *work;
} onsets;

/* With room for that many hops. */
onsets onsets_new(int max_hops);

void onsets_add_hop(onsets *self, const float samples[ONSETS_HOP_SAMPLES]);

/* The index of the first chroma that is centred at or after the time. */
int onsets_chroma_at(double seconds);

void onsets_free(onsets *self);
