/* A microphone's sound, made ready for finding the signals in it: brought to server time, filtered, and cut into
 * blocks.
 *
 * From here on sound is an analytic signal of one *step* to four frames, so its magnitude is its envelope. That holds
 * 12 kHz, so the two bands of the noise are read one at a time, and the high one is shifted down to start at 0 Hz. */
#pragma once

#include "core/dsp/resampler.h"
#include "core/dsp/tuning_noise.h"
#include "core/tuning/round.h"

enum {
    STEP_FRAMES = 4,
    STEPS_PER_MS = SONG_RATE / 1000 / STEP_FRAMES,
    RECORDING_FRAMES = 20 * SONG_RATE, /* a round, with the widest spread of offsets and all that is heard around it */
    RECORDING_STEPS = RECORDING_FRAMES / STEP_FRAMES,
    RECORDING_MIN_RATE = 16000,
    RECORDING_MAX_RATE = 192000,

    /* A block is what can be heard of BLOCK_STEPS of a signal, from BLOCK_LEAD_STEPS before they are due. */
    BLOCK_SIZE = 16384,
    BLOCK_STEPS = 4096,
    BLOCK_LEAD_STEPS = 400 * STEPS_PER_MS,
    RECORDING_BLOCKS = RECORDING_STEPS / BLOCK_STEPS,

    /* The filter works on slices, each a quarter of its length after the last. */
    SLICE_FRAMES = 4096,
    SLICE_BINS = SLICE_FRAMES / STEP_FRAMES,
    RECORDING_SLICES = RECORDING_FRAMES / (SLICE_FRAMES / 4),
};

typedef struct {
    float real[BLOCK_SIZE], imaginary[BLOCK_SIZE];
} block;

typedef enum { BAND_LOW, BAND_HIGH, BAND_COUNT } noise_band;

/* In bins of the noise. */
typedef struct {
    int first_bin, end_bin, shift;
} band_edges;

band_edges band_edges_of(noise_band band);

typedef struct {
    double rate_hz;
    int count, capacity;
    float *samples;

    noise_band band;             /* that was last read */
    double speed;                /* by which they were last read: its crystal is this much faster than the server's */
    int step_count, block_count; /* that this gave */
    block blocks[RECORDING_BLOCKS]; /* spectra */
    float twiddles[BLOCK_SIZE / 2], work[2 * BLOCK_SIZE];

    bool is_under_music;
    float floor_power; /* that the weights take each bin of each slice to have besides its own */
    int slice_count;
    struct {
        float real[SLICE_BINS], imaginary[SLICE_BINS], weights[SLICE_BINS], favour;
    } slices[RECORDING_SLICES];
    float real[RECORDING_STEPS], imaginary[RECORDING_STEPS];
    float slice_twiddles[SLICE_FRAMES / 2], bin_twiddles[SLICE_BINS / 2], window[SLICE_FRAMES];
    resampler sinc;
} recording;

/* How many samples it holds at a nominal rate within the limits above. */
int recording_capacity(double rate_hz);

/* `self` and `samples` are zeroed, and the second has that capacity. */
void recording_init(recording *self, double rate_hz, float *samples);

/* What does not fit is dropped. */
void recording_add(recording *self, const float *samples, int count);

/* Wipes the sound, and all that was made of it. */
void recording_erase(recording *self);

round_fault recording_fault(const recording *self);

/* Whether the microphone's rate lets enough of it through. */
bool recording_has_band(const recording *self, noise_band band);

/* Reads one band of the samples, as those of a crystal that is `speed` times too fast. Whiten it next. */
void recording_read(recording *self, noise_band band, double speed);

/* For timing: every moment and every pitch counts for as much as it is free of other sound. The signals can be
 * heard from `from_frame` of the recording to `end_frame`. */
void recording_whiten(recording *self, bool under_music, int from_frame, int end_frame);

/* For levels, after that: pink, over the middle octaves, and with the quiet moments counting for most. A path that
 * changes nothing then has a response whose energy is the result, times the square of the mean weight. */
double recording_weigh_for_level(recording *self);
double recording_mean_weight(const recording *self, int from_step, int to_step);
