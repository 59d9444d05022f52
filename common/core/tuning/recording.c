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
    PER_NOISE_BIN = SLICE_FRAMES / NOISE_WINDOW_FRAMES,
    SMOOTHING_BINS = 100, /* 1.2 kHz */
    NEAR_BINS = 24,       /* in the high band, which has no partials to look between */
};

static const double PI = 3.14159265358979323846;
static const double BIN_HZ = (double)SONG_RATE / SLICE_FRAMES;
static const double PASSED_SHARE = 0.45; /* of a microphone's rate */
static const double LEVEL_FROM_HZ = 400, LEVEL_TO_HZ = 6400;
static const float SILENT = 1e-7F, CLIPPED = 0.99F, CLIPPED_SHARE = 0.01F;
static const float LEAST_POWER = 1e-12F, MOST_FAVOUR = 4;
/* Of a pitch's power, in its weight. A half makes the sound white. A hidden signal is flatter than the music over it,
 * so the quiet pitches are worth more than that. */
static const float MUSIC_EXPONENTS[BAND_COUNT] = {[BAND_LOW] = 0.8F, [BAND_HIGH] = 1};
/* The share of the band at each end over which it fades, which keeps an arrival from ringing. */
static const double TAPER_SHARES[BAND_COUNT] = {[BAND_LOW] = 0.5, [BAND_HIGH] = 0.12};
/* In the high band a moment counts for more until it is this far below the mean. One that is quieter still is likely
 * to be a rest, or a microphone's gate, and to hold no signal either. */
static const float QUIETEST_SHARE = 0.03F;
/* Under music, the weights assume a white noise 45 dB below the recording. Where dull music leaves pitches empty they
 * would otherwise rise without limit, and favour a band so narrow that it rings before every arrival. */
static const double FLOOR_SHARE = 3e-5;

band_edges band_edges_of(noise_band band) {
    return band == BAND_LOW ? (band_edges){NOISE_FIRST_BIN, NOISE_END_BIN, 0}
                            : (band_edges){NOISE_HIGH_FIRST_BIN, NOISE_HIGH_END_BIN, NOISE_HIGH_FIRST_BIN};
}

/* Of a slice, after the shift. */
static int first_bin_of(noise_band band) {
    return (band_edges_of(band).first_bin - band_edges_of(band).shift) * PER_NOISE_BIN;
}

static int end_bin_of(const recording *self, noise_band band) {
    const band_edges edges = band_edges_of(band);
    return (int)fmin(edges.end_bin * PER_NOISE_BIN, PASSED_SHARE * self->rate_hz / BIN_HZ) -
           edges.shift * PER_NOISE_BIN;
}

bool recording_has_band(const recording *self, noise_band band) {
    return end_bin_of(self, band) - first_bin_of(band) > SLICE_BINS / 3;
}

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

void recording_read(recording *self, noise_band band, double speed) {
    const double step = self->rate_hz / SONG_RATE * speed;
    const int frames = (int)fmin(self->count / step, RECORDING_FRAMES);
    float *latest = self->blocks[0].real, *real = latest + SLICE_FRAMES, *imaginary = real + SLICE_FRAMES;
    const int shift = band_edges_of(band).shift * PER_NOISE_BIN;
    self->band = band;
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
        memcpy(self->slices[self->slice_count].real, real + shift, SLICE_BINS * sizeof *real);
        memcpy(self->slices[self->slice_count++].imaginary, imaginary + shift, SLICE_BINS * sizeof *real);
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
    return real * real + imaginary * imaginary + self->floor_power;
}

/* What each bin of a slice would hold if the recording were white. Hann's window leaves 3/8 of the power. */
static double white_power(const recording *self) {
    double energy = 0;
    for (int i = 0; i < self->count; i++) energy += self->samples[i] * self->samples[i];
    return energy / self->count * SLICE_FRAMES * 3 / 8;
}

/* Against the sound around each bin, so that the gaps between notes and between their partials count for most. */
static void weigh_slice(recording *self, int slice) {
    const int before = slice ? slice - 1 : slice, after = slice + 1 < self->slice_count ? slice + 1 : slice;
    float powers[SLICE_BINS];
    for (int bin = 0; bin < SLICE_BINS; bin++)
        powers[bin] = power_at(self, before, bin) + power_at(self, slice, bin) + power_at(self, after, bin);
    for (int bin = first_bin_of(BAND_LOW), end_bin = end_bin_of(self, BAND_LOW); bin < end_bin; bin++)
        self->slices[slice].weights[bin] = 1 / sqrtf(powers[bin - 1] + powers[bin] + powers[bin + 1] + LEAST_POWER);
}

/* By the inverse of the power around each bin, which is the best weight for a steady signal in changing noise. */
static void weigh_high_band(recording *self) {
    float means[SLICE_BINS] = {0};
    double sums[SLICE_BINS + 1] = {0};
    for (int slice = 0; slice < self->slice_count; slice++) {
        float *powers = self->slices[slice].weights;
        for (int bin = 0; bin < SLICE_BINS; bin++) sums[bin + 1] = sums[bin] + power_at(self, slice, bin);
        for (int bin = 0; bin < SLICE_BINS; bin++) {
            const int from = bin < NEAR_BINS ? 0 : bin - NEAR_BINS;
            const int to = bin + NEAR_BINS < SLICE_BINS ? bin + NEAR_BINS + 1 : SLICE_BINS;
            powers[bin] = (float)(sums[to] - sums[from]) / (float)(to - from);
            means[bin] += powers[bin] / (float)self->slice_count;
        }
    }
    for (int slice = 0; slice < self->slice_count; slice++)
        for (int bin = 0; bin < SLICE_BINS; bin++)
            self->slices[slice].weights[bin] =
                1 / (self->slices[slice].weights[bin] + QUIETEST_SHARE * means[bin] + LEAST_POWER);
}

/* As the loud speakers are stopped, the rest of the time is worth more to the faint ones. The weights have taken one
 * square root of that, and this is the other. It is held at the end, or the noise would rise with the delay. */
static void favour_quiet_slices(recording *self, int end_bin, int last_slice) {
    const int first_bin = first_bin_of(self->band);
    float least = INFINITY, gain = 1;
    for (int slice = 0; slice < self->slice_count; slice++) {
        float *weights = self->slices[slice].weights, quietness = 0;
        for (int bin = first_bin; bin < end_bin; bin++) quietness += weights[bin];
        least = fminf(least, quietness);
        if (slice <= last_slice) gain = fminf(quietness / least, MOST_FAVOUR);
        self->slices[slice].favour = gain;
        for (int bin = first_bin; bin < end_bin; bin++) weights[bin] *= gain;
    }
}

/* On average the weights must be a smooth curve. If they followed the comb that an echo makes of the spectrum, they
 * would put an echo before every arrival. That average leaves out the hush around the signals: its weights are by far
 * the largest, so a fan's whine in it would become a sharp peak of the filter, which rings. */
void recording_whiten(recording *self, bool under_music, int from_frame, int end_frame) {
    const int first_bin = first_bin_of(self->band), end_bin = end_bin_of(self, self->band);
    const float exponent = under_music ? MUSIC_EXPONENTS[self->band] : 0.5F;
    float sums[SLICE_BINS] = {0}, powers[SLICE_BINS] = {0}, by_pitch[SLICE_BINS] = {0};
    self->is_under_music = under_music;
    self->floor_power = under_music ? (float)(FLOOR_SHARE * white_power(self)) : 0;
    if (self->band == BAND_HIGH) weigh_high_band(self);
    for (int slice = 0; self->band == BAND_LOW && slice < self->slice_count; slice++) weigh_slice(self, slice);
    int first_slice = from_frame / HOP_FRAMES, last_slice = (end_frame - SLICE_FRAMES) / HOP_FRAMES;
    if (last_slice >= self->slice_count) last_slice = self->slice_count - 1;
    if (first_slice > last_slice / 2) first_slice = last_slice > 0 ? last_slice / 2 : 0;
    if (!under_music) favour_quiet_slices(self, end_bin, last_slice);
    for (int slice = first_slice; slice <= last_slice; slice++) {
        for (int bin = first_bin; bin < end_bin; bin++) {
            const float weight = self->slices[slice].weights[bin];
            sums[bin] += weight;
            powers[bin] += weight * weight * power_at(self, slice, bin);
        }
    }
    for (int bin = first_bin; bin < end_bin; bin++)
        powers[bin] = logf(powers[bin] / sums[bin] / sums[bin] + LEAST_POWER);
    const float typical = powers[(first_bin + end_bin) / 2]; /* keeps the result within a float's range */
    for (int bin = first_bin; last_slice >= 0 && bin < end_bin; bin++) {
        float mean = 0, shares = 0;
        for (int near = bin - SMOOTHING_BINS; near <= bin + SMOOTHING_BINS; near++) {
            if (near < first_bin || near >= end_bin) continue;
            const float share = (float)(SMOOTHING_BINS + 1 - abs(near - bin));
            mean += share * powers[near];
            shares += share;
        }
        const double inside = (fmin(bin - first_bin, end_bin - 1 - bin) + 0.5) / (end_bin - first_bin);
        const float taper = (float)sin(PI / 2 * fmin(1, inside / TAPER_SHARES[self->band]));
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
    const double width = (NOISE_END_BIN - NOISE_FIRST_BIN) * PER_NOISE_BIN;
    return energy * SLICE_BINS / width / width;
}

double recording_mean_weight(const recording *self, int from_step, int to_step) {
    double sum = 0, count = 0;
    for (int slice = 0; slice < self->slice_count; slice++) {
        const int middle = slice * HOP_STEPS + SLICE_BINS / 2;
        if (middle >= from_step && middle < to_step) sum += self->slices[slice].weights[0], count++;
    }
    return sum / count;
}
