/* Finds the first arrival of one sweep, which need not be the loudest, or says why it cannot be trusted. No I/O. */
#pragma once

#include "os/failure.h"
#include "tools/cli/calibrate/response.h"

/* Negative where a device overstates its latency. */
enum { DIRECT_SOUND_MIN_MS = -150, DIRECT_SOUND_MAX_MS = 500 };

typedef struct {
    double delay_ms; /* after the sweep was due */
    double level_db; /* of the first 50 ms, against the sweep's own level */
    double phase;    /* radians: near 0 if the treble keeps its polarity, and near pi if not */
} direct_sound;

bool direct_sound_find(const recording *heard, direct_sound *found, failure *why);
