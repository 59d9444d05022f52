#include "synth/drum.h"

#include <assert.h>

#include "synth/envelope.h"
#include "synth/filter.h"

enum { METAL_SOURCES = 6, BURST_FRAMES = SYNTH_RATE * 9 / 1000 };

/* No two are near a simple ratio, so together they have no pitch. */
static const double METAL_HZ[METAL_SOURCES] = {317, 431, 557, 683, 811, 1103};
static const double BURST_DECAY_S = 0.003;
/* White noise at SYNTH_RATE has most of its power out of earshot; this brings what is left up to the tones. */
static const double RATTLE_GAIN = 6;

static void add_tone(const drum_tone *tone, track *hit) {
    oscillator source = {0};
    double level = tone->level, excess_hz = tone->start_hz - tone->end_hz;
    double decay = envelope_decay_factor(tone->decay_s), fall = envelope_decay_factor(tone->fall_s);
    for (int i = 0; i < hit->frames && level > 1e-6; i++) {
        oscillator_tune(&source, tone->end_hz + excess_hz);
        hit->samples[i] += level * oscillator_sine(&source);
        level *= decay;
        excess_hz *= fall;
    }
}

static void add_rattle(const drum_rattle *rattle, noise *chance, track *hit) {
    oscillator metals[METAL_SOURCES];
    for (int k = 0; k < METAL_SOURCES; k++) {
        metals[k].phase = noise_phase(chance);
        oscillator_tune(&metals[k], METAL_HZ[k]);
    }
    two_pole first = two_pole_new(rattle->centre_hz, rattle->q), second = first;
    double level = 0, decay = 0;
    for (int i = 0; i < hit->frames; i++) {
        if (i % BURST_FRAMES == 0 && i / BURST_FRAMES <= rattle->early_bursts) {
            level = rattle->level * RATTLE_GAIN;
            decay = envelope_decay_factor(i / BURST_FRAMES < rattle->early_bursts ? BURST_DECAY_S : rattle->decay_s);
        }
        double source = (1 - rattle->metal) * noise_next(chance);
        if (rattle->metal > 0)
            for (int k = 0; k < METAL_SOURCES; k++) source += rattle->metal * oscillator_square(&metals[k]) / 3;
        hit->samples[i] += two_pole_run(&second, two_pole_run(&first, level * source).band).band;
        level *= decay;
    }
}

void drum_play(const drum_patch *patch, int start_frame, double velocity, noise *chance, track *output) {
    assert(output->rate == SYNTH_RATE);
    double longest_s = patch->rattle.decay_s;
    for (int k = 0; k < DRUM_TONES; k++) longest_s = fmax(longest_s, patch->tones[k].decay_s);
    int frames = (int)(ENVELOPE_TIME_CONSTANTS * longest_s * SYNTH_RATE) + patch->rattle.early_bursts * BURST_FRAMES;

    track hit = track_new(frames, SYNTH_RATE);
    for (int k = 0; k < DRUM_TONES; k++) add_tone(&patch->tones[k], &hit);
    if (patch->rattle.level > 0) add_rattle(&patch->rattle, chance, &hit);
    for (int i = 0; i < frames; i++)
        *track_at(output, start_frame + i) += velocity * saturate(patch->drive * hit.samples[i]);
    track_free(&hit);
}
