#include "core/music/tuning_signal.h"

#include <math.h>
#include <string.h>

#include "core/dsp/fade.h"
#include "core/dsp/fft.h"
#include "core/music/mixer.h"

enum { SIZE = NOISE_WINDOW_FRAMES, HOP = NOISE_HOP_FRAMES, RETURN_FRAMES = SONG_RATE / 10 };
/* One that is easy to hear has been found by then. */
enum { RISE_AFTER_FRAMES = 2 * SONG_RATE, RISE_FRAMES = SONG_RATE / 2 };

static const double PI = 3.14159265358979323846;
/* A newcomer's signal is mostly in the treble. The others keep theirs weak there, so as not to drown it. Some always
 * stays in the low band, for loudspeakers and microphones that pass no more. */
static const noise_shares MASKED = {0.1F, 0}, BEFORE_RISE = {0.8F, 0}, RISEN = {0, 0.9F};

void tuning_synth_init(tuning_synth *self) {
    fft_prepare(self->twiddles, SIZE);
    for (int i = 0; i < SIZE; i++) self->window[i] = (float)sin(PI * i / SIZE);
}

static noise_shares shares_at(const tuning_cue *part, int64_t frame) {
    if (part->signal == TUNING_MASKED) return MASKED;
    const float risen = fade_in((float)(frame - part->start_frame - RISE_AFTER_FRAMES) / RISE_FRAMES);
    return (noise_shares){(1 - risen) * BEFORE_RISE.top, risen * RISEN.high};
}

/* Powers are mean squares, of the music and of the noise alike. */
static void find_masked_powers(tuning_synth *self, const score *music, const shelf *held, int output, int64_t window,
                               float allowed[NOISE_HIGH_END_BIN]) {
    float powers[NOISE_END_BIN], whole_power = 0;
    mixer_render(music, held, output, window * HOP, SIZE, (float *const[]){self->real, 0});
    for (int i = 0; i < SIZE; i++) {
        self->real[i] *= self->window[i];
        self->imaginary[i] = 0;
        whole_power += self->real[i] * self->real[i] * (2.0F / SIZE);
    }
    fft_forward(self->twiddles, SIZE, self->real, self->imaginary, self->work);
    for (int bin = 0; bin < NOISE_END_BIN; bin++)
        powers[bin] =
            (self->real[bin] * self->real[bin] + self->imaginary[bin] * self->imaginary[bin]) * (4.0F / SIZE / SIZE);
    tuning_noise_hide(powers, whole_power, shares_at(&music->tuning, window * HOP), allowed);
}

/* Leaves it in `real`, before the window. */
static void make_window(tuning_synth *self, const score *music, const shelf *held, int output, int64_t window) {
    float allowed[NOISE_HIGH_END_BIN];
    const bool is_hidden = music->tuning.signal != TUNING_ALOUD;
    if (is_hidden) find_masked_powers(self, music, held, output, window, allowed);
    const int end_bin = is_hidden ? NOISE_HIGH_END_BIN : NOISE_END_BIN;
    memset(self->real, 0, sizeof self->real);
    memset(self->imaginary, 0, sizeof self->imaginary);
    tuning_noise_bins(music->tuning.seeds[output], window, NOISE_FIRST_BIN, end_bin, self->real + NOISE_FIRST_BIN,
                      self->imaginary + NOISE_FIRST_BIN);
    for (int bin = NOISE_FIRST_BIN; bin < end_bin; bin++) {
        const float amplitude = is_hidden ? sqrtf(2 * allowed[bin]) : NOISE_LOUD_AMPLITUDE * music->effects_gain;
        self->real[bin] *= amplitude;
        self->imaginary[bin] *= amplitude;
    }
    fft_inverse(self->twiddles, SIZE, self->real, self->imaginary, self->work);
}

int tuning_signal_render(tuning_synth *self, const score *music, const shelf *held, int output, int64_t from_frame,
                         int count, float *const out[2]) {
    const tuning_cue *part = &music->tuning;
    int channels = mixer_render(music, held, output, from_frame, count, out);
    for (int c = 0; part->hush_until_frame && from_frame < part->hush_until_frame && c < channels; c++)
        for (int i = 0; i < count; i++)
            out[c][i] *= fade_in(1 + (float)(from_frame + i - part->hush_until_frame) / RETURN_FRAMES);
    if (!part->seeds[output]) return channels;
    for (int64_t window = from_frame / HOP - 1; window * HOP < from_frame + count; window++) {
        if (window * HOP < part->start_frame || window * HOP + SIZE > part->end_frame) continue;
        make_window(self, music, held, output, window);
        const int offset = (int)(window * HOP - from_frame);
        if (!channels) channels = 1;
        for (int c = 0; c < channels; c++)
            for (int i = offset < 0 ? -offset : 0; i < SIZE && offset + i < count; i++)
                out[c][offset + i] += self->window[i] * self->real[i];
    }
    return channels;
}
