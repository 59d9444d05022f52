/* Plays a scene on a device: sound = render(scene, the time at which each frame leaves the DAC).
 *
 * It follows both clocks by resampling, and never drops or repeats a sample. A new revision of the scene, or an
 * error too large to steer out, is one short cross-fade. One thread; all but player_init() is real-time safe. */
#pragma once

#include "core/clock/clock_map.h"
#include "core/dsp/limiter.h"
#include "core/dsp/resampler.h"
#include "core/music/tuning_signal.h"

enum {
    PLAYER_MIN_RATE = SONG_RATE / RESAMPLER_MAX_STEP,
    PLAYER_MAX_RATE = 768000,
    PLAYER_BLOCK_FRAMES = 512,
    PLAYER_MAX_TRIM_MS = 1000,
};

/* Zero is silent. The songs and samples that it points to must last while the player uses its revision. */
typedef struct {
    uint64_t revision; /* rises whenever the score or the shelf changes, or the clock's epoch does */
    clock_map clock;
    double trim_ns; /* plays this much later */
    score music;
    shelf held;
} scene;

/* As assigning it, but quicker. */
void scene_copy(scene *to, const scene *from);

typedef struct {
    scene shown;
    double position; /* the server frame of the next device frame */
    double step;     /* server frames per device frame */
    bool sounding;   /* in its last block; if not, there is nothing to stay continuous with */
} player_voice;

typedef struct {
    int channels;
    double nominal_frame_ns;
    int fade_frames, fade_left;
    bool interrupted;
    double lag_frames;
    int current;
    player_voice voices[2]; /* the other one is fading out */
    float mixed[2][PLAYER_BLOCK_FRAMES * (RESAMPLER_MAX_STEP + 1) + RESAMPLER_MAX_TAPS];
    float heard[ROUTING_MAX_OUTPUTS][2][PLAYER_BLOCK_FRAMES]; /* by channel, then for the current voice and the other */
    limiter limiters[ROUTING_MAX_OUTPUTS];                    /* by channel, for what plays over the music */
    resampler sinc;
    tuning_synth synth;
} player;

/* `rate_hz` is the device's nominal rate, within the limits above; `channels` is 1 to ROUTING_MAX_OUTPUTS. */
void player_init(player *self, double rate_hz, int channels);

/* Writes `count` interleaved frames. The first leaves the DAC at local time `leaves_ns`, the rest every `frame_ns`. */
void player_render(player *self, const scene *latest, double leaves_ns, double frame_ns, float *out, int count);

/* How far from its time the last block began. That is being steered out. */
double player_lag_ns(const player *self);

/* The device has had a gap, so the next sound fades in from silence. */
void player_interrupt(player *self);

/* Whether the next frame, leaving at `leaves_ns`, would start a cross-fade. */
bool player_is_outdated(const player *self, const scene *latest, double leaves_ns);

/* For a stereo device whose queue can be taken back: note the mark before a block, and rewind to it to render that
 * block anew. No cross-fade may have been under way there or have begun since. */
typedef struct {
    double position;
    limiter limiters[2];
} player_mark;

player_mark player_get_mark(const player *self);
void player_rewind(player *self, player_mark mark);

/* The player no longer reads anything that only revisions below this point to. */
uint64_t player_oldest_revision(const player *self);

/* The server frame that a scene puts at the DAC at a local time. */
double player_frame_at(const scene *shown, double local_ns);
