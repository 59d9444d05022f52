/* The impulse response from a speaker to the microphone, out of a recording of the sweep. No I/O. */
#pragma once

#include <complex.h>

#include "core/dsp/sweep.h"

enum {
    RESPONSE_FRAMES = SONG_RATE,              /* the delays that it covers */
    RESPONSE_LEAD_FRAMES = SONG_RATE * 2 / 5, /* of those, before the sweep was due */
    RESPONSE_HEARD_FRAMES = RESPONSE_FRAMES + SWEEP_FRAMES,
    RESPONSE_MIN_RATE = 16000,
};

/* What the microphone heard for RESPONSE_HEARD_FRAMES of server time, from RESPONSE_LEAD_FRAMES before the sweep. */
typedef struct {
    float *samples;
    int count;
    double rate_hz;   /* samples to a second of server time */
    double due_index; /* where among them the sweep would start with no delay */
} recording;

/* Both are analytic signals at SONG_RATE, so their magnitudes are envelopes. */
typedef struct {
    float complex sharp[RESPONSE_FRAMES]; /* over the whole band, for timing */
    float complex loud[RESPONSE_FRAMES];  /* over the middle octaves; its energy is the gain in power */
    double first_ms;                      /* the delay of frame 0 */
    double width_ms;                      /* how far a lone arrival in `sharp` reaches to each side */
} response;

/* For the caller to free. */
response *response_of(const recording *heard);
