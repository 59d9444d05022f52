/* Where a sound is in the bank, and for an engine, how it moves among its three samples. */
#pragma once

#include "core/dsp/sound_bank.h"

/* Two heads, so that every jump is a cross-fade. Loops are jumps too, which hides the codec's seam. */
typedef struct {
    sound_name playing;
    int current;
    double frames[2];  /* in the bank */
    float gains[2];    /* at the end of the latest block */
    float faded;       /* from 0 to 1, where the other head is silent */
    bool same_signal;  /* under both heads, so their gains add up to 1 and not their powers */
    float speed_share; /* the highest since the engine entered its sample */
} playhead;

playhead playhead_at(const sound_bank *bank, sound_name name, double frame);

/* How far it is from the end of its region; 0 or less once past it. */
double playhead_frames_left(const playhead *self, const sound_bank *bank);

/* An engine, at the point that matches the car. `speed_share` is from 0 to 1. */
playhead playhead_start_engine(const sound_bank *bank, float speed_share, bool throttle);

/* Before each block of an engine: jumps if the car or a loop calls for it, and sets the gains. */
void playhead_steer_engine(playhead *self, const sound_bank *bank, float speed_share, bool throttle, float block_s);
