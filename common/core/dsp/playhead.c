#include "core/dsp/playhead.h"

#include <math.h>

#include "core/dsp/fade.h"

static const float CROSS_FADE_S = 0.02F; /* two of these at the highest pitch fit in SOUND_GUARD_FRAMES */
/* A car that loses this share of top speed with the throttle on has hit something, and accelerates afresh. */
static const float STALL_SHARE = 0.3F;

playhead playhead_at(const sound_bank *bank, sound_name name, double frame) {
    return (playhead){.playing = name, .frames = {bank->regions[name].start + frame}, .gains = {1}, .faded = 1};
}

double playhead_frames_left(const playhead *self, const sound_bank *bank) {
    const sound_region region = bank->regions[self->playing];
    const int frames = self->playing == SOUND_ACCELERATION ? SOUND_LOOP_END_FRAME : region.frames;
    return region.start + frames - self->frames[self->current];
}

playhead playhead_start_engine(const sound_bank *bank, float speed_share, bool throttle) {
    const double rev_down_frames = bank->regions[SOUND_REV_DOWN].frames;
    playhead started = throttle ? playhead_at(bank, SOUND_ACCELERATION, (double)speed_share * SOUND_ENTRY_FRAMES)
                       : speed_share > 0 ? playhead_at(bank, SOUND_REV_DOWN, (1.0 - speed_share) * rev_down_frames)
                                         : playhead_at(bank, SOUND_IDLE, 0);
    started.speed_share = speed_share;
    return started;
}

static void jump(playhead *self, playhead to, bool same_signal) {
    self->playing = to.playing;
    self->current = !self->current;
    self->frames[self->current] = to.frames[to.current];
    self->speed_share = to.speed_share;
    self->faded = 0;
    self->same_signal = same_signal;
}

static void choose_sample(playhead *self, const sound_bank *bank, float speed_share, bool throttle) {
    const bool accelerating = self->playing == SOUND_ACCELERATION;
    const double overrun = -playhead_frames_left(self, bank);
    if (throttle != accelerating || (accelerating && speed_share < self->speed_share - STALL_SHARE))
        jump(self, playhead_start_engine(bank, speed_share, throttle), false);
    else if (overrun >= 0 && accelerating)
        jump(self, playhead_at(bank, SOUND_ACCELERATION, SOUND_LOOP_START_FRAME + overrun), true);
    else if (overrun >= 0)
        jump(self, playhead_at(bank, SOUND_IDLE, overrun), self->playing == SOUND_IDLE);
    if (speed_share > self->speed_share) self->speed_share = speed_share;
}

void playhead_steer_engine(playhead *self, const sound_bank *bank, float speed_share, bool throttle, float block_s) {
    if (self->faded >= 1) choose_sample(self, bank, speed_share, throttle);
    if (self->faded >= 1) return;
    self->faded += block_s / CROSS_FADE_S;
    const float share = fade_in(self->faded);
    self->gains[self->current] = self->same_signal ? share : sqrtf(share);
    self->gains[!self->current] = self->same_signal ? 1 - share : sqrtf(1 - share);
}
