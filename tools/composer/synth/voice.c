#include "synth/voice.h"

#include <assert.h>

#include "synth/filter.h"

/* Pitch and cut-off move once per output frame, so the decimator removes their steps. */
enum { CONTROL_FRAMES = TRACK_OVERSAMPLING };

/* One oscillator leads. The others are too soft to cancel it, and beat against it at different rates. */
static const double UNISON_LEVELS[VOICE_MAX_OSCILLATORS] = {1, 0.38, 0.34};
static const double UNISON_DETUNES[VOICE_MAX_OSCILLATORS] = {0, 1, -1.3};

static const double SLIDE_S = 0.03;
static const double VIBRATO_HZ = 5.6, VIBRATO_DELAY_S = 0.15, VIBRATO_RISE_S = 0.3;
static const double WIDTH_SWING_HZ = 0.7;

static double pitch_at(const voice_patch *patch, const voice_note *note, double seconds) {
    double pitch = note->pitch;
    if (note->from_pitch != pitch) pitch += (note->from_pitch - pitch) * exp(-seconds / SLIDE_S);
    if (patch->vibrato_cents > 0 && seconds > VIBRATO_DELAY_S) {
        double depth = fmin(1, (seconds - VIBRATO_DELAY_S) / VIBRATO_RISE_S) * patch->vibrato_cents / 100;
        pitch += depth * sin(2 * M_PI * VIBRATO_HZ * seconds);
    }
    return pitch;
}

static double cutoff_at(const voice_patch *patch, const voice_note *note, int frame, double opening) {
    double progress = frame < note->held_frames ? (double)frame / note->held_frames : 1;
    double octaves = note->start_octaves + (note->end_octaves - note->start_octaves) * progress;
    octaves += patch->key_tracking * (note->pitch - 60) / 12;
    octaves += patch->envelope_octaves * note->velocity * opening;
    return patch->cutoff_hz * exp2(octaves);
}

void voice_play(const voice_patch *patch, const voice_note *note, noise *chance, track *output) {
    assert(patch->oscillators <= VOICE_MAX_OSCILLATORS && output->rate == SYNTH_RATE);
    oscillator sources[VOICE_MAX_OSCILLATORS] = {0};
    double detunes[VOICE_MAX_OSCILLATORS] = {0};
    for (int i = 0; i < patch->oscillators; i++) {
        /* The first starts at its zero crossing, so that every bass note meets the kick drum alike. */
        sources[i].phase = i == 0 ? 0.5 : noise_phase(chance);
        detunes[i] = exp2(UNISON_DETUNES[i] * patch->detune_cents / 1200);
    }
    double swing_phase = 2 * M_PI * noise_phase(chance), width = patch->width;
    envelope opening = envelope_start(&patch->filter), loudness = envelope_start(&patch->amplifier);
    ladder filter = {0};
    /* Saturating a saw would sharpen its edge again, and alias, were its inaudible harmonics left in. */
    two_pole audible = two_pole_new(18000, 0.6);

    int frames = note->held_frames + (int)(ENVELOPE_TIME_CONSTANTS * patch->amplifier.release_s * SYNTH_RATE);
    for (int frame = 0; frame < frames; frame++) {
        bool held = frame < note->held_frames;
        double open = envelope_next(&opening, held);
        if (frame % CONTROL_FRAMES == 0) {
            double seconds = (double)frame / SYNTH_RATE;
            double hz = 440 * exp2((pitch_at(patch, note, seconds) - 69) / 12);
            for (int i = 0; i < patch->oscillators; i++) oscillator_tune(&sources[i], hz * detunes[i]);
            if (patch->width_swing > 0)
                width = patch->width + patch->width_swing * sin(swing_phase + 2 * M_PI * WIDTH_SWING_HZ * seconds);
            ladder_tune(&filter, cutoff_at(patch, note, frame, open), patch->resonance);
        }
        double mix = patch->noise * noise_next(chance);
        for (int i = 0; i < patch->oscillators; i++)
            mix += UNISON_LEVELS[i] * oscillator_wave(&sources[i], patch->pulse, width);
        *track_at(output, note->start_frame + frame) +=
            ladder_run(&filter, patch->drive * two_pole_run(&audible, mix).low) * envelope_next(&loudness, held) *
            note->velocity;
    }
}
