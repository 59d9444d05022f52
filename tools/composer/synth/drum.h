/* An analogue drum circuit: a falling tone and a band of noise or metal, driven together. */
#pragma once

#include "synth/oscillator.h"

typedef struct {
    double level;
    double start_hz, end_hz;
    double fall_s, decay_s; /* time constants of pitch and level */
} drum_tone;

typedef struct {
    double level;
    double centre_hz, q;
    double decay_s;
    double metal;     /* 0 is white noise; 1 is clashing square waves, as in a cymbal */
    int early_bursts; /* short repeats before the decay, which make a clap */
} drum_rattle;

enum { DRUM_TONES = 2 };

typedef struct {
    drum_tone tones[DRUM_TONES];
    drum_rattle rattle;
    double drive; /* it thickens from about 1 */
} drum_patch;

/* Adds one hit to a track at SYNTH_RATE. `velocity` is from 0 to 1. */
void drum_play(const drum_patch *patch, int start_frame, double velocity, noise *chance, track *output);
