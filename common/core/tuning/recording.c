#include "core/tuning/recording.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/dsp/fft.h"

enum {
    MARGIN = RESAMPLER_MAX_TAPS, /* of silence before the first sample, for the resampler to read */
    HOP_FRAMES = SLICE_FRAMES / 4,
    HOP_STEPS = HOP_FRAMES / STEP_FRAMES,
    FIRST_BIN = NOISE_FIRST_BIN * SLICE_FRAMES / NOISE_WINDOW_FRAMES,
    END_BIN = NOISE_END_BIN * SLICE_FRAMES / NOISE_WINDOW_FRAMES,
    SMOOTHING_BINS = 100, /* 1.2 kHz */
};

static const double PI = 3.14159265358979323846;
static const double BIN_HZ = (double)SONG_RATE / SLICE_FRAMES;
static const double PASSED_SHARE = 0.45; /* of a microphone's rate */
static const double LEVEL_FROM_HZ = 400, LEVEL_TO_HZ = 6400;
static const float SILENT = 1e-7F, CLIPPED = 0.99F, CLIPPED_SHARE = 0.01F;
static const float LEAST_POWER = 1e-12F, MOST_FAVOUR = 4;
/* Of a pitch's power, in its weight. A half makes the sound white. A hidden signal is flatter than the music over it,
 * so the quiet pitches are worth more than that. */
static const float MUSIC_EXPONENT = 0.8F;

int recording_capacity(double rate_hz) { return (int)(rate_hz * RECORDING_FRAMES / SONG_RATE) + 2 * MARGIN; }

void recording_init(recording *self, double rate_hz, float *samples) {
    assert(rate_hz >= RECORDING_MIN_RATE && rate_hz <= RECORDING_MAX_RATE);
    self->rate_hz = rate_hz;
    self->samples = samples + MARGIN;
    self->capacity = recording_capacity(rate_hz) - 2 * MARGIN;
    resampler_init(&self->sinc, rate_hz / SONG_RATE);
    fft_prepare(self->twiddles, BLOCK_SIZE);
    fft_prepare(self->slice_twiddles, SLICE_FRAMES);
    fft_prepare(self->bin_twiddles, SLICE_BINS);
    for (int i = 0; i < SLICE_FRAMES; i++) self->window[i] = (float)pow(sin(PI * i / SLICE_FRAMES), 2);
}

void recording_add(recording *self, const float *samples, int count) {
    for (int i = 0; i < count && self->count < self->capacity; i++)
        self->samples[self->count++] = fabsf(samples[i]) <= 2 ? samples[i] : 0; /* which leaves out NAN too */
}

void recording_erase(recording *self) {
    memset(self->samples, 0, self->count * sizeof *self->samples);
    memset(self->slices, 0, self->slice_count * sizeof *self->slices);
    memset(self->blocks, 0, self->block_count * sizeof *self->blocks);
    memset(self->real, 0, sizeof self->real);
    memset(self->imaginary, 0, sizeof self->imaginary);
    self->count = self->slice_count = self->block_count = 0;
}

round_fault recording_fault(const recording *self) {
    int clipped = 0, sounding = 0;
    for (int i = 0; i < self->count; i++) {
        clipped += fabsf(self->samples[i]) > CLIPPED;
        sounding += fabsf(self->samples[i]) > SILENT;
    }
    return !sounding ? FAULT_SILENT : (float)clipped > CLIPPED_SHARE * (float)self->count ? FAULT_CLIPPED : FAULT_NONE;
}

void recording_read(recording *self, double speed) {
    const double step = self->rate_hz / SONG_RATE * speed;
    const int frames = (int)fmin(self->count / step, RECORDING_FRAMES);
    float *latest = self->blocks[0].real, *real = latest + SLICE_FRAMES, *imaginary = real + SLICE_FRAMES;
    self->speed = speed;
    self->slice_count = 0;
    for (int read = 0; read + HOP_FRAMES <= frames; read += HOP_FRAMES) {
        memmove(latest, latest + HOP_FRAMES, (SLICE_FRAMES - HOP_FRAMES) * sizeof *latest);
        resampler_read(&self->sinc, (const float *const[]){self->samples - MARGIN}, 1, MARGIN + read * step, step,
                       (float *const[]){latest + SLICE_FRAMES - HOP_FRAMES}, HOP_FRAMES);
        if (read + HOP_FRAMES < SLICE_FRAMES) continue;
        for (int i = 0; i < SLICE_FRAMES; i++) real[i] = latest[i] * self->window[i];
        memset(imaginary, 0, SLICE_FRAMES * sizeof *imaginary);
        fft_forward(self->slice_twiddles, SLICE_FRAMES, real, imaginary, self->work);
        memcpy(self->slices[self->slice_count].real, real, SLICE_BINS * sizeof *real);
        memcpy(self->slices[self->slice_count++].imaginary, imaginary, SLICE_BINS * sizeof *real);
    }
    self->step_count = self->slice_count ? (self->slice_count + 3) * HOP_STEPS : 0;
}

static void make_blocks(recording *self) {
    self->block_count = (self->step_count + BLOCK_STEPS - 1) / BLOCK_STEPS;
    if (self->block_count > RECORDING_BLOCKS) self->block_count = RECORDING_BLOCKS;
    for (int index = 0; index < self->block_count; index++) {
        block *one = &self->blocks[index];
        const int origin = index * BLOCK_STEPS - BLOCK_LEAD_STEPS, from = origin < 0 ? 0 : origin;
        const int count = (origin + BLOCK_SIZE < self->step_count ? origin + BLOCK_SIZE : self->step_count) - from;
        memset(one, 0, sizeof *one);
        memcpy(one->real + from - origin, self->real + from, count * sizeof(float));
        memcpy(one->imaginary + from - origin, self->imaginary + from, count * sizeof(float));
        fft_forward(self->twiddles, BLOCK_SIZE, one->real, one->imaginary, self->work);
    }
}

/* Each bin of each slice is scaled by its own weight, and by that of its pitch. */
static void filter(recording *self, const float by_pitch[SLICE_BINS]) {
    /* Hann's window, twice and a quarter apart, adds up to 1.5. Only the positive frequencies are kept. */
    const float scale = 2 / 1.5F / SLICE_FRAMES;
    float real[SLICE_BINS], imaginary[SLICE_BINS];
    memset(self->real, 0, self->step_count * sizeof(float));
    memset(self->imaginary, 0, self->step_count * sizeof(float));
    for (int slice = 0; slice < self->slice_count; slice++) {
        for (int bin = 0; bin < SLICE_BINS; bin++) {
            const float weight = scale * by_pitch[bin] * self->slices[slice].weights[bin];
            real[bin] = weight * self->slices[slice].real[bin];
            imaginary[bin] = weight * self->slices[slice].imaginary[bin];
        }
        fft_inverse(self->bin_twiddles, SLICE_BINS, real, imaginary, self->work);
        for (int i = 0; i < SLICE_BINS; i++) {
            self->real[slice * HOP_STEPS + i] += real[i] * self->window[STEP_FRAMES * i];
            self->imaginary[slice * HOP_STEPS + i] += imaginary[i] * self->window[STEP_FRAMES * i];
        }
    }
    make_blocks(self);
}

static float power_at(const recording *self, int slice, int bin) {
    const float real = self->slices[slice].real[bin], imaginary = self->slices[slice].imaginary[bin];
    return real * real + imaginary * imaginary;
}

/* Against the sound around each bin, so that the gaps between notes and between their partials count for most. */
static void weigh_slice(recording *self, int slice) {
    const int before = slice ? slice - 1 : slice, after = slice + 1 < self->slice_count ? slice + 1 : slice;
    float powers[SLICE_BINS];
    for (int bin = 0; bin < SLICE_BINS; bin++)
        powers[bin] = power_at(self, before, bin) + power_at(self, slice, bin) + power_at(self, after, bin);
    for (int bin = FIRST_BIN; bin < END_BIN; bin++)
        self->slices[slice].weights[bin] = 1 / sqrtf(powers[bin - 1] + powers[bin] + powers[bin + 1] + LEAST_POWER);
}

/* As the loud speakers are stopped, the rest of the time is worth more to the faint ones. The weights have taken one
 * square root of that, and this is the other. It is held at the end, or the noise would rise with the delay. */
static void favour_quiet_slices(recording *self, int end_bin, int last_slice) {
    float least = INFINITY, gain = 1;
    for (int slice = 0; slice < self->slice_count; slice++) {
        float *weights = self->slices[slice].weights, quietness = 0;
        for (int bin = FIRST_BIN; bin < end_bin; bin++) quietness += weights[bin];
        least = fminf(least, quietness);
        if (slice <= last_slice) gain = fminf(quietness / least, MOST_FAVOUR);
        self->slices[slice].favour = gain;
        for (int bin = FIRST_BIN; bin < end_bin; bin++) weights[bin] *= gain;
    }
}

/* On average the weights must be a smooth curve. If they followed the comb that an echo makes of the spectrum, they
 * would put an echo before every arrival. */
void recording_whiten(recording *self, bool under_music, int end_frame) {
    const int end_bin = (int)fmin(END_BIN, PASSED_SHARE * self->rate_hz / BIN_HZ);
    const float exponent = under_music ? MUSIC_EXPONENT : 0.5F;
    float sums[SLICE_BINS] = {0}, powers[SLICE_BINS] = {0}, by_pitch[SLICE_BINS] = {0};
    for (int slice = 0; slice < self->slice_count; slice++) weigh_slice(self, slice);
    if (!under_music) favour_quiet_slices(self, end_bin, (end_frame - SLICE_FRAMES) / HOP_FRAMES);
    for (int slice = 0; slice < self->slice_count; slice++) {
        for (int bin = FIRST_BIN; bin < end_bin; bin++) {
            const float weight = self->slices[slice].weights[bin];
            sums[bin] += weight;
            powers[bin] += weight * weight * power_at(self, slice, bin);
        }
    }
    for (int bin = FIRST_BIN; bin < end_bin; bin++)
        powers[bin] = logf(powers[bin] / sums[bin] / sums[bin] + LEAST_POWER);
    const float typical = powers[(FIRST_BIN + end_bin) / 2]; /* keeps the result within a float's range */
    for (int bin = FIRST_BIN; self->slice_count && bin < end_bin; bin++) {
        float mean = 0, shares = 0;
        for (int near = bin - SMOOTHING_BINS; near <= bin + SMOOTHING_BINS; near++) {
            if (near < FIRST_BIN || near >= end_bin) continue;
            const float share = (float)(SMOOTHING_BINS + 1 - abs(near - bin));
            mean += share * powers[near];
            shares += share;
        }
        const float taper = (float)sin(PI * (bin - FIRST_BIN + 0.5) / (end_bin - FIRST_BIN));
        by_pitch[bin] = taper * expf(-exponent * (mean / shares - typical)) / sums[bin] / expf(typical / 2);
    }
    filter(self, by_pitch);
}

double recording_weigh_for_level(recording *self) {
    float by_pitch[SLICE_BINS] = {0};
    double energy = 0;
    for (int bin = (int)(LEVEL_FROM_HZ / BIN_HZ) + 1; bin < LEVEL_TO_HZ / BIN_HZ; bin++) {
        by_pitch[bin] =
            (float)(sin(PI * log(bin * BIN_HZ / LEVEL_FROM_HZ) / log(LEVEL_TO_HZ / LEVEL_FROM_HZ)) / sqrt(bin));
        energy += by_pitch[bin] * by_pitch[bin];
    }
    for (int slice = 0; slice < self->slice_count; slice++)
        for (int bin = 0; bin < SLICE_BINS; bin++)
            self->slices[slice].weights[bin] = self->slices[slice].favour * self->slices[slice].favour;
    filter(self, by_pitch);
    return energy * SLICE_BINS / (END_BIN - FIRST_BIN) / (END_BIN - FIRST_BIN);
}

double recording_mean_weight(const recording *self, int from_step, int to_step) {
    double sum = 0, count = 0;
    for (int slice = 0; slice < self->slice_count; slice++) {
        const int middle = slice * HOP_STEPS + SLICE_BINS / 2;
        if (middle >= from_step && middle < to_step) sum += self->slices[slice].weights[0], count++;
    }
    return sum / count;
}
