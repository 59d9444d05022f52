/* What follows the player on each channel of a sound card: its output's high-pass and keep-awake tone. */
#pragma once

#include "core/dsp/high_pass.h"
#include "core/dsp/keep_awake.h"
#include "core/music/routing.h"

/* Zero is at rest. */
typedef struct {
    high_pass filters[ROUTING_MAX_OUTPUTS];
    keep_awake tones[ROUTING_MAX_OUTPUTS];
} channel_filters;

/* Changes `count` interleaved frames in place. Real-time safe. */
void channel_filters_run(channel_filters *self, const routing *routes, double rate_hz, float *samples, int channels,
                         int count);
