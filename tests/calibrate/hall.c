#include "tests/calibrate/hall.h"

#include <kiss_fftr.h>
#include <soxr.h>

#include "core/clock/dac_fit.h"
#include "os/memory.h"

enum {
    FIRST_FRAME = SONG_RATE / 2,
    SPACING_FRAMES = 2 * SONG_RATE,
    FRAMES = 1 << 18, /* what rings on beyond this wraps round, as the tail of the speaker before */
    BINS = FRAMES / 2 + 1,
    EARLY_REFLECTIONS = 12,
    PERIOD_FRAMES = 1024,
};

static const double RESONANCE_Q = 2, FIT_S = 3, TYPICAL_LATENESS_NS = 30e3;

static double between(random_source *dice, double low, double high) { return low + (high - low) * random_share(dice); }
static double gain_of(double db) { return pow(10, db / 20); }

/* Of variance 1, and nearly normal. */
static double noise_sample(random_source *dice) {
    return random_within(dice, 1) + random_within(dice, 1) + random_within(dice, 1);
}

hall hall_at_random(random_source *dice) {
    static const double RATES[] = {22050, 32000, 44100, 44100, 48000, 48000, 48000, 96000};
    hall room = {.gain_db = -40, .signal_to_noise_db = 10};
    room.delay_ms = between(dice, 0, 300);
    room.reversed = random_below(dice, 2);
    room.low_hz = between(dice, 100, 800);
    room.high_hz = between(dice, 5000, 16000);
    room.resonance_hz = between(dice, 1000, 8000);
    room.resonance_db = between(dice, -6, 10);
    room.distortion = between(dice, 0, 0.1);
    room.echo_ms = 0.5 * pow(80, random_share(dice));
    room.echo_db = between(dice, 1, 10);
    room.tail_db = between(dice, 0, 15);
    room.decay_s = between(dice, 0.4, 3);
    room.noise_colour = between(dice, 0, 0.9);
    room.rate_hz = RATES[random_below(dice, sizeof RATES / sizeof *RATES)];
    room.crystal_ppm = random_within(dice, 500);
    room.tail_seed = (unsigned)random_below(dice, 1 << 30);
    return room;
}

/* All but the direct sound and the loud reflection, from the direct sound's arrival. */
static void add_reverberation(const hall *room, float *out) {
    random_source dice = random_from_seed(room->tail_seed);
    const double decay_per_frame = log(1000) / (room->decay_s * SONG_RATE);
    const double level = gain_of(room->tail_db) * sqrt(2 * decay_per_frame);
    const int first = SONG_RATE / 200;
    for (int i = 0; i < room->decay_s * SONG_RATE; i++)
        out[first + i] = (float)(level * exp(-decay_per_frame * i) * noise_sample(&dice));
    for (int i = 0; i < EARLY_REFLECTIONS; i++) {
        const int at = (int)(between(&dice, 0.001, 0.05) * SONG_RATE);
        out[at] += (float)(random_within(&dice, 0.7) * fmin(1, gain_of(room->tail_db)));
    }
}

static double complex loudspeaker(const hall *room, double hz) {
    const double complex low = I * hz / room->low_hz, high = I * hz / room->high_hz;
    const double complex high_pass = low * low / (low * low + M_SQRT2 * low + 1);
    const double complex near = I * hz / room->resonance_hz;
    const double lift = gain_of(room->resonance_db / 2);
    const double complex bump =
        (near * near + near * lift / RESONANCE_Q + 1) / (near * near + near / lift / RESONANCE_Q + 1);
    return (room->reversed ? -1 : 1) * bump * high_pass * high_pass / (high * high + M_SQRT2 * high + 1);
}

static double complex delayed(double ms, double hz) { return cexp(-2 * M_PI * I * hz * ms / 1000); }

float *hall_play(const hall *room) {
    float *sound = memory_new(FRAMES, sizeof *sound), *tail = memory_new(FRAMES, sizeof *tail);
    float complex *spectrum = memory_new(BINS, sizeof *spectrum), *tail_spectrum = memory_new(BINS, sizeof *spectrum);
    for (int i = 0; i < SWEEP_FRAMES; i++) {
        const float sample = sweep_sample(i), bent = sample - 64 * (float)room->distortion * sample * sample * sample;
        for (int sweep = 0; sweep < HALL_SWEEPS; sweep++) sound[FIRST_FRAME + sweep * SPACING_FRAMES + i] = bent;
    }
    add_reverberation(room, tail);
    kiss_fftr_cfg forward = kiss_fftr_alloc(FRAMES, 0, NULL, NULL), inverse = kiss_fftr_alloc(FRAMES, 1, NULL, NULL);
    kiss_fftr(forward, sound, (kiss_fft_cpx *)spectrum);
    kiss_fftr(forward, tail, (kiss_fft_cpx *)tail_spectrum);
    const double scale = gain_of(room->gain_db) / FRAMES, echo = gain_of(room->echo_db);
    for (int bin = 0; bin < BINS; bin++) {
        const double hz = (double)bin * SONG_RATE / FRAMES;
        const double complex paths = 1 + echo * delayed(room->echo_ms, hz) + tail_spectrum[bin];
        spectrum[bin] *= (float complex)(scale * loudspeaker(room, hz) * delayed(room->delay_ms, hz) * paths);
    }
    kiss_fftri(inverse, (kiss_fft_cpx *)spectrum, sound);
    kiss_fftr_free(forward);
    kiss_fftr_free(inverse);
    free(tail);
    free(spectrum);
    free(tail_spectrum);
    return sound;
}

static void add_noise(const hall *room, const recording *heard, random_source *dice) {
    const int first = (int)(heard->due_index + room->delay_ms / 1000 * heard->rate_hz), count = (int)heard->rate_hz;
    double power = 0, noise = 0;
    for (int i = first; i < first + count && i < heard->count; i++) power += heard->samples[i] * heard->samples[i];
    const double fresh = sqrt(1 - room->noise_colour * room->noise_colour);
    const double level = sqrt(power / count) / gain_of(room->signal_to_noise_db);
    for (int i = 0; i < heard->count; i++) {
        noise = room->noise_colour * noise + fresh * noise_sample(dice);
        heard->samples[i] += (float)(level * noise);
    }
}

recording hall_record(const hall *room, const float *played, int sweep, random_source *dice) {
    const double true_hz = room->rate_hz * (1 + room->crystal_ppm * 1e-6);
    recording heard = {.count = (int)(true_hz * RESPONSE_HEARD_FRAMES / SONG_RATE)};
    heard.samples = memory_new(heard.count, sizeof *heard.samples);
    soxr_oneshot(SONG_RATE, true_hz, 1, played + FIRST_FRAME + sweep * SPACING_FRAMES - RESPONSE_LEAD_FRAMES,
                 RESPONSE_HEARD_FRAMES, NULL, heard.samples, heard.count, &(size_t){0}, NULL, NULL, NULL);

    /* The first sample is frame 0, at time 0. */
    dac_fit fit;
    dac_fit_init(&fit, room->rate_hz);
    for (int64_t frame = heard.count - (int64_t)(FIT_S * true_hz); frame < heard.count; frame += PERIOD_FRAMES)
        dac_fit_observe(&fit, frame, 1e9 * (double)frame / true_hz + random_log_normal(dice, TYPICAL_LATENESS_NS, 1.5));
    heard.rate_hz = 1e9 / fit.frame_ns;
    heard.due_index = (1e9 * RESPONSE_LEAD_FRAMES / SONG_RATE - dac_fit_leaves_ns(&fit, 0)) / fit.frame_ns;
    add_noise(room, &heard, dice);
    return heard;
}
