/* The impulse response from one speaker to the microphone: the recording, correlated with that speaker's noise.
 *
 * The correlation is kept block by block, so that it can be added up for any drift between the speaker and the
 * recording. A drift of 10 ppm that is not allowed for smears ten seconds of it by a whole period of the treble. */
#pragma once

#include "core/tuning/recording.h"

enum { RESPONSE_STEPS = BLOCK_SIZE - BLOCK_STEPS }; /* the delays that it covers, from BLOCK_LEAD_STEPS early */

typedef struct {
    noise_band band;
    int first_block, end_block;     /* of the recording, in which the noise is due */
    block blocks[RECORDING_BLOCKS]; /* spectra */
    double noise_energy;            /* so an arrival that changes nothing has this height */

    block sum;                /* in time, as it is at the middle of those blocks */
    float powers[BLOCK_SIZE]; /* its envelope, squared */
    int loudest;

    block turns, later;
    float twiddles[NOISE_WINDOW_FRAMES / STEP_FRAMES / 2], window[NOISE_WINDOW_FRAMES / STEP_FRAMES];
} response;

void response_init(response *self);

/* Server frame `zero_frame` of the noise is due at the recording's first sample. False if none of it is there yet. */
bool response_correlate(response *self, recording *heard, const tuning_round *round, uint32_t seed, int64_t zero_frame);

/* The step of the recording at which the sum holds. */
double response_middle_step(const response *self);

/* Adds up a range of the blocks for a delay that grows by the share `drift` of the time that passes. */
void response_sum(response *self, recording *heard, double drift, int first_block, int end_block);

/* The high band fills all that steps can hold, so a peak half way between two loses up to 3 dB. This raises each power
 * in a range to that of half a step later, if that is higher. */
void response_look_between_steps(response *self, recording *heard, int first_step, int end_step);

/* The finest difference of drift that matters. */
double response_drift_step(const response *self);

/* Finds the drift, within `reach` of `around`, that gives the loudest arrival, and leaves the sum of all blocks for it.
 */
double response_find_drift(response *self, recording *heard, double around, double reach);
