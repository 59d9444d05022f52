/* The sounds that the score calls for. */
#pragma once

#include "synth/drum.h"
#include "synth/voice.h"

typedef struct {
    const voice_patch *voice; /* either this */
    const drum_patch *drum;   /* or this */
    double high_pass_hz;
    double ensemble, echo, reverb; /* levels beside the dry sound */
    double pump_db;
} instrument;

extern const instrument bass, brass, clavinet, soft_lead, saw_lead, bell, pluck, squelch, pad, violins, riser;
extern const instrument kick, snare, clap, closed_hat, open_hat, ride, crash, high_tom, low_tom;
extern const instrument high_conga, low_conga, cowbell, clave, shaker, tambourine, zap;
