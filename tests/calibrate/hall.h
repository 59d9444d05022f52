/* A simulated room, with one small loudspeaker and a microphone on a crystal of its own. */
#pragma once

#include <stdbool.h>

#include "tests/support/random.h"
#include "tools/cli/calibrate/response.h"

typedef struct {
    double delay_ms, gain_db; /* of the direct sound; the loudspeaker's filters add some tens of microseconds */
    bool reversed;
    double low_hz, high_hz; /* the loudspeaker's band: 24 dB an octave below, and 12 above */
    double resonance_hz, resonance_db;
    double distortion;           /* its third harmonic, as a share */
    double echo_ms, echo_db;     /* the loud reflection, after and against the direct sound */
    double tail_db, decay_s;     /* the reverberation's energy against the direct sound's, and its time to fall 60 dB */
    double signal_to_noise_db;   /* all that comes from the loudspeaker against all the noise, during the sweep */
    double noise_colour;         /* 0 is white, and near 1 it lies in the sweep's lower octaves */
    double rate_hz, crystal_ppm; /* the microphone's */
    unsigned tail_seed;
} hall;

/* 10 dB of signal to noise, a reflection 1 to 10 dB louder than the direct sound, and a delay of 0 to 300 ms. */
hall hall_at_random(random_source *dice);

/* Two seconds of server time for each sweep, after half a second, and with no noise. For the caller to free. */
float *hall_play(const hall *room);

/* One of the HALL_SWEEPS that were played, with new noise, and timed by a fit to a driver's late timestamps.
 * The caller frees its samples. */
recording hall_record(const hall *room, const float *played, int sweep, random_source *dice);

enum { HALL_SWEEPS = 2 };
