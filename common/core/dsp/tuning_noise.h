/* The noise by which a microphone finds a speaker: a pure function of a seed and server time. Real-time safe.
 *
 * It is a chain of windows that overlap by half. Each has a random phase in every bin, so a speaker may give any bin of
 * any window a level of its own, and a listener that knows only the seed still finds it. */
#pragma once

#include <stdint.h>

enum {
    NOISE_WINDOW_FRAMES = 1024, /* under half a sine. Window n starts at frame n * NOISE_HOP_FRAMES */
    NOISE_HOP_FRAMES = NOISE_WINDOW_FRAMES / 2,
    NOISE_FIRST_BIN = 8, /* 375 Hz */
    NOISE_END_BIN = 216, /* 10.1 kHz */
};

/* The amplitude of each bin when the noise is played aloud, which makes -20 dBFS in all. */
#define NOISE_LOUD_AMPLITUDE 0.0098F

/* Writes one window's bins, each of magnitude 1, and zero in the others below `size`. */
void tuning_noise_bins(uint32_t seed, int64_t window, int size, float *real, float *imaginary);

/* From the power in each of the music's bins below NOISE_END_BIN, the most that each bin of the noise may have and
 * still be masked. Together they have at most a hundredth of `whole_power`. With `boldness`, from 0 to 1, more of that
 * goes to the treble than the music there can mask. */
void tuning_noise_mask(const float music[NOISE_END_BIN], float whole_power, float boldness,
                       float allowed[NOISE_END_BIN]);
