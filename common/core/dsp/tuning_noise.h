/* The noise by which a microphone finds a speaker: a pure function of a seed and server time. Real-time safe.
 *
 * It is a chain of windows that overlap by half. Each has a random phase in every bin, so a speaker may give any bin of
 * any window a level of its own, and a listener that knows only the seed still finds it. */
#pragma once

#include <stdint.h>

enum {
    NOISE_WINDOW_FRAMES = 1024, /* under half a sine. Window n starts at frame n * NOISE_HOP_FRAMES */
    NOISE_HOP_FRAMES = NOISE_WINDOW_FRAMES / 2,

    /* The low band is played aloud, or where the music masks it. */
    NOISE_FIRST_BIN = 8, /* 375 Hz */
    NOISE_END_BIN = 216, /* 10.1 kHz */
    /* The high band is only for hidden signals. Music and talk are weak there, and so is the ear. */
    NOISE_HIGH_FIRST_BIN = 168, /* 7.9 kHz */
    NOISE_HIGH_END_BIN = 424,   /* 19.9 kHz */
};

/* The amplitude of each bin when the noise is played aloud, which makes -20 dBFS in all. */
#define NOISE_LOUD_AMPLITUDE 0.0098F

/* Writes one window's bins from `first_bin` up to `end_bin`, each of magnitude 1. The first goes to index 0. */
void tuning_noise_bins(uint32_t seed, int64_t window, int first_bin, int end_bin, float *real, float *imaginary);

/* Of a hidden signal's power. The rest goes to the low band, as far as the music there masks it. */
typedef struct {
    float top;  /* above 15 kHz, where the threshold of hearing is high */
    float high; /* over all of the high band, which may be heard close to the loudspeaker */
} noise_shares;

/* The power for each bin of a hidden signal, from the power in each of the music's. Together they have at most a
 * hundredth of `whole_power`. */
void tuning_noise_hide(const float music[NOISE_END_BIN], float whole_power, noise_shares shares,
                       float allowed[NOISE_HIGH_END_BIN]);
