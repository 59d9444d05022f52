#include "core/dsp/sweep.h"

#include <math.h>

#include "core/dsp/fade.h"

static const double TURN = 6.283185307179586;
static const float LEVEL = 0.25F, EDGE_FRAMES = 480;

float sweep_sample(int frame) {
    const double mean_hz = SWEEP_FROM_HZ + (double)(SWEEP_TO_HZ - SWEEP_FROM_HZ) * frame / SWEEP_FRAMES / 2;
    const float edges = fade_in((float)frame / EDGE_FRAMES) * fade_in((float)(SWEEP_FRAMES - frame) / EDGE_FRAMES);
    return LEVEL * edges * (float)sin(TURN * mean_hz * frame / SONG_RATE);
}
