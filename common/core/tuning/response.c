#include "core/tuning/response.h"

#include <math.h>
#include <string.h>

#include "core/dsp/fft.h"

enum {
    WINDOW_STEPS = NOISE_WINDOW_FRAMES / STEP_FRAMES,
    HOP_STEPS = WINDOW_STEPS / 2,
    RUN = 128, /* bins that are worked on together, so that they stay in the nearest cache */
};

static const double PI = 3.14159265358979323846;
/* Half of this, at each end of the sum, turns the middle of the band by a quarter of a radian. */
static const double DRIFT_STEP_S[BAND_COUNT] = {[BAND_LOW] = 40e-6, [BAND_HIGH] = 13e-6};

static block nothing; /* not const, so that it takes no room in the program */

void response_init(response *self) {
    fft_prepare(self->twiddles, WINDOW_STEPS);
    for (int i = 0; i < WINDOW_STEPS; i++) self->window[i] = (float)sin(PI * i / WINDOW_STEPS);
}

static void add_window(response *self, recording *heard, uint32_t seed, int64_t window, int step) {
    const band_edges edges = band_edges_of(heard->band);
    const int first = edges.first_bin - edges.shift;
    float real[WINDOW_STEPS] = {0}, imaginary[WINDOW_STEPS] = {0};
    tuning_noise_bins(seed, window, edges.first_bin, edges.end_bin, real + first, imaginary + first);
    fft_inverse(self->twiddles, WINDOW_STEPS, real, imaginary, heard->work);
    for (int i = 0; i < WINDOW_STEPS; i++) {
        block *one = &self->blocks[(step + i) / BLOCK_STEPS];
        one->real[(step + i) % BLOCK_STEPS] += self->window[i] * real[i];
        one->imaginary[(step + i) % BLOCK_STEPS] += self->window[i] * imaginary[i];
    }
    self->noise_energy += HOP_STEPS * (edges.end_bin - edges.first_bin);
}

static void multiply_conjugate(block *restrict noise, const block *restrict heard) {
    for (int bin = 0; bin < BLOCK_SIZE; bin++) {
        const float real = noise->real[bin] / BLOCK_SIZE, imaginary = noise->imaginary[bin] / BLOCK_SIZE;
        noise->real[bin] = heard->real[bin] * real + heard->imaginary[bin] * imaginary;
        noise->imaginary[bin] = heard->imaginary[bin] * real - heard->real[bin] * imaginary;
    }
}

bool response_correlate(response *self, recording *heard, const tuning_round *round, uint32_t seed,
                        int64_t zero_frame) {
    const int64_t heard_to =
        zero_frame + (int64_t)STEP_FRAMES * (int)fmin(heard->step_count, heard->block_count * BLOCK_STEPS);
    const int64_t from = round->start_frame > zero_frame ? round->start_frame : zero_frame;
    const int64_t to = round->end_frame < heard_to ? round->end_frame : heard_to;
    if (to - from < BLOCK_STEPS * STEP_FRAMES) return false;
    self->first_block = (int)((from - zero_frame) / STEP_FRAMES / BLOCK_STEPS);
    self->end_block = (int)((to - 1 - zero_frame) / STEP_FRAMES / BLOCK_STEPS) + 1;
    self->band = heard->band;
    self->noise_energy = 0;
    memset(&self->blocks[self->first_block], 0, (self->end_block - self->first_block) * sizeof(block));
    for (int64_t window = (from + NOISE_HOP_FRAMES - 1) / NOISE_HOP_FRAMES;
         window * NOISE_HOP_FRAMES + NOISE_WINDOW_FRAMES <= to; window++)
        add_window(self, heard, seed, window, (int)((window * NOISE_HOP_FRAMES - zero_frame) / STEP_FRAMES));
    for (int index = self->first_block; index < self->end_block; index++) {
        fft_forward(heard->twiddles, BLOCK_SIZE, self->blocks[index].real, self->blocks[index].imaginary, heard->work);
        multiply_conjugate(&self->blocks[index], &heard->blocks[index]);
    }
    return true;
}

double response_middle_step(const response *self) { return (self->first_block + self->end_block) * BLOCK_STEPS / 2.0; }

/* The spectrum of a delay. A bin turns by the pitch that it had before the band was shifted. */
static void set_turns(response *self, double delay_steps) {
    const int shift = band_edges_of(self->band).shift * (BLOCK_SIZE / WINDOW_STEPS);
    block *turns = &self->turns;
    const double angle = -2 * PI * delay_steps / BLOCK_SIZE;
    float real[RUN], imaginary[RUN];
    for (int i = 0; i < RUN; i++) {
        real[i] = cosf((float)(angle * i));
        imaginary[i] = sinf((float)(angle * i));
    }
    for (int first = 0; first < BLOCK_SIZE; first += RUN) {
        const float cosine = (float)cos(angle * (first + shift)), sine = (float)sin(angle * (first + shift));
        for (int i = 0; i < RUN; i++) {
            turns->real[first + i] = cosine * real[i] - sine * imaginary[i];
            turns->imaginary[first + i] = cosine * imaginary[i] + sine * real[i];
        }
    }
}

static void turn_and_add(block *restrict sum, const block *restrict turns, const block *restrict next, int first) {
    for (int bin = first; bin < first + RUN; bin++) {
        const float real = sum->real[bin], imaginary = sum->imaginary[bin];
        sum->real[bin] = real * turns->real[bin] - imaginary * turns->imaginary[bin] + next->real[bin];
        sum->imaginary[bin] = real * turns->imaginary[bin] + imaginary * turns->real[bin] + next->imaginary[bin];
    }
}

void response_sum(response *self, recording *heard, double drift, int first_block, int end_block) {
    memset(&self->sum, 0, sizeof self->sum);
    set_turns(self, drift * BLOCK_STEPS);
    for (int index = first_block; index < end_block; index++)
        for (int first = 0; first < BLOCK_SIZE; first += RUN)
            turn_and_add(&self->sum, &self->turns, &self->blocks[index], first);
    set_turns(self, drift * (response_middle_step(self) - (end_block - 0.5) * BLOCK_STEPS));
    for (int first = 0; first < BLOCK_SIZE; first += RUN) turn_and_add(&self->sum, &self->turns, &nothing, first);
    fft_inverse(heard->twiddles, BLOCK_SIZE, self->sum.real, self->sum.imaginary, heard->work);
    for (int i = 0; i < BLOCK_SIZE; i++)
        self->powers[i] = self->sum.real[i] * self->sum.real[i] + self->sum.imaginary[i] * self->sum.imaginary[i];
    float top = 0;
    self->loudest = 0;
    for (int i = 0; i < RESPONSE_STEPS; i++)
        if (self->powers[i] > top) top = self->powers[self->loudest = i];
}

void response_look_between_steps(response *self, recording *heard, int first_step, int end_step) {
    block *later = &self->later;
    *later = self->sum;
    fft_forward(heard->twiddles, BLOCK_SIZE, later->real, later->imaginary, heard->work);
    set_turns(self, -0.5);
    for (int first = 0; first < BLOCK_SIZE; first += RUN) turn_and_add(later, &self->turns, &nothing, first);
    fft_inverse(heard->twiddles, BLOCK_SIZE, later->real, later->imaginary, heard->work);
    for (int i = first_step; i < end_step; i++) {
        const float real = later->real[i] / BLOCK_SIZE, imaginary = later->imaginary[i] / BLOCK_SIZE;
        self->powers[i] = fmaxf(self->powers[i], real * real + imaginary * imaginary);
        if (self->powers[i] > self->powers[self->loudest]) self->loudest = i;
    }
}

double response_drift_step(const response *self) {
    return DRIFT_STEP_S[self->band] * SONG_RATE / STEP_FRAMES / BLOCK_STEPS / (self->end_block - self->first_block);
}

/* With its neighbours, so that it does not matter where a peak falls between two steps. */
static float height_for(response *self, recording *heard, double drift) {
    response_sum(self, heard, drift, self->first_block, self->end_block);
    const float *top = &self->powers[self->loudest ? self->loudest : 1];
    return top[-1] + top[0] + top[1];
}

double response_find_drift(response *self, recording *heard, double around, double reach) {
    const double step = response_drift_step(self);
    const int count = (int)ceil(reach / step / 2);
    double best = around;
    float top = 0;
    for (int i = -count; i <= count; i++) {
        const float height = height_for(self, heard, around + 2 * i * step);
        if (height > top) best = around + 2 * i * step;
        top = fmaxf(top, height);
    }
    const float below = height_for(self, heard, best - step), above = height_for(self, heard, best + step);
    const float bend = 2 * top - below - above;
    if (bend > 0) best += step * fmax(-1, fmin(1, (above - below) / bend / 2));
    height_for(self, heard, best);
    return best;
}
