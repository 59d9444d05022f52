#include "synth/track.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "os/memory.h"

enum {
    WARM_UP_SECONDS = 6,
    /* A Blackman window this wide falls from 16 kHz to its floor at 24 kHz. */
    DECIMATOR_REACH = 64,
    DECIMATOR_CUTOFF_HZ = 20000,
};

/* Keeps feedback that dies away in silence out of the slow denormal range. */
static const double DENORMAL_GUARD = 1e-30;

track track_new(int frames, int rate) { return (track){memory_new(frames, sizeof(double)), frames, rate}; }

void track_free(track *audio) {
    free(audio->samples);
    *audio = (track){0};
}

void track_scale(track *audio, double gain) {
    for (int i = 0; i < audio->frames; i++) audio->samples[i] *= gain;
}

void track_mix(track *sum, const track *source, double gain) {
    assert(sum->frames == source->frames);
    for (int i = 0; i < sum->frames; i++) sum->samples[i] += gain * source->samples[i];
}

void track_apply(track *audio, track_effect *effect, void *state) {
    double phase_step = 1.0 / audio->frames;
    int first = audio->frames - WARM_UP_SECONDS * audio->rate;
    for (int i = first > 0 ? first : 0; i < audio->frames; i++)
        effect(state, audio->samples[i] + DENORMAL_GUARD, i * phase_step);
    for (int i = 0; i < audio->frames; i++)
        audio->samples[i] = effect(state, audio->samples[i] + DENORMAL_GUARD, i * phase_step);
}

static double decimator_tap(int offset) {
    double bandwidth = 2.0 * DECIMATOR_CUTOFF_HZ / SYNTH_RATE;
    if (offset == 0) return bandwidth;
    double angle = M_PI * offset / DECIMATOR_REACH;
    return sin(M_PI * bandwidth * offset) / (M_PI * offset) * (0.42 + 0.5 * cos(angle) + 0.08 * cos(2 * angle));
}

track track_decimate(const track *audio) {
    assert(audio->rate == SYNTH_RATE && audio->frames % TRACK_OVERSAMPLING == 0);
    double taps[2 * DECIMATOR_REACH], window[2 * DECIMATOR_REACH];
    for (int k = 0; k < 2 * DECIMATOR_REACH; k++) taps[k] = decimator_tap(k - DECIMATOR_REACH);

    track output = track_new(audio->frames / TRACK_OVERSAMPLING, TRACK_OUTPUT_RATE);
    for (int i = 0; i < output.frames; i++) {
        int first = i * TRACK_OVERSAMPLING - DECIMATOR_REACH;
        const double *input = window;
        if (first >= 0 && first + 2 * DECIMATOR_REACH <= audio->frames)
            input = audio->samples + first;
        else
            for (int k = 0; k < 2 * DECIMATOR_REACH; k++) window[k] = *track_at(audio, first + k);
        double sum = 0;
        for (int k = 0; k < 2 * DECIMATOR_REACH; k++) sum += taps[k] * input[k];
        output.samples[i] = sum;
    }
    return output;
}
