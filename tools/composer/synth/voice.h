/* One voice of a subtractive synthesiser: detuned oscillators into a ladder filter, with two envelopes. */
#pragma once

#include "synth/envelope.h"
#include "synth/oscillator.h"

enum { VOICE_MAX_OSCILLATORS = 3 };

typedef struct {
    int oscillators;
    double detune_cents;  /* from the first to the second */
    double pulse, width;  /* see oscillator_wave() */
    double width_swing;   /* how far the width wanders each way */
    double noise;         /* level beside the oscillators */
    double vibrato_cents; /* fades in, so that only long notes have it */
    double drive;         /* level into the filter; it growls from about 1 */
    double cutoff_hz;     /* at middle C with the filter's envelope at rest */
    double key_tracking;  /* octaves of cut-off per octave of pitch */
    double resonance;
    double envelope_octaves; /* how far the filter's envelope opens it at full velocity */
    envelope_shape filter, amplifier;
} voice_patch;

typedef struct {
    int start_frame, held_frames;
    double pitch;                      /* in semitones; middle C is 60 */
    double from_pitch;                 /* where it slides in from; `pitch` for no slide */
    double velocity;                   /* from 0 to 1 */
    double start_octaves, end_octaves; /* a hand on the cut-off knob while the note is held */
} voice_note;

/* Adds the note and its release to a track at SYNTH_RATE. */
void voice_play(const voice_patch *patch, const voice_note *note, noise *chance, track *output);
