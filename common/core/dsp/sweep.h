/* The sweep of a speaker's test, for measuring it with other tools. Real-time safe.
 *
 * It rises linearly, so its spectrum is flat and a loudspeaker's distortion is smeared over the response. That of
 * an exponential sweep gathers into false arrivals before the true one. */
#pragma once

#include "core/rate.h"

enum { SWEEP_FRAMES = SONG_RATE, SWEEP_FROM_HZ = 300, SWEEP_TO_HZ = 12000 };

/* `frame` is from 0, below SWEEP_FRAMES. */
float sweep_sample(int frame);
