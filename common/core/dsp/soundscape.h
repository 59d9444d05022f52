/* Everything that one device hears of a race: engines and sprites, placed for its listeners. See docs/spatial.md.
 *
 *     soundscape_init(&scape, bank, rate_hz, outputs, soundscape_defaults());
 *     soundscape_set_listeners(&scape, listeners, count);    when they change; the same list on every device
 *     soundscape_play(&scape, sprite);                       once for each event, on every device
 *     soundscape_set_cars(&scape, cars, count);              before each block
 *     soundscape_mix(&scape, frame, music, frames);          or soundscape_render(), for a queue of its own
 *
 * Times are server frames at SONG_RATE, as player_frame_at() gives them. One thread; all is real-time safe. */
#pragma once

#include "core/dsp/audience.h"
#include "core/dsp/limiter.h"
#include "core/dsp/playhead.h"
#include "core/dsp/voices.h"

enum {
    SOUNDSCAPE_MAX_CARS = 64,
    SOUNDSCAPE_MAX_SPRITES = 64, /* waiting or playing */
    SOUNDSCAPE_MAX_OUTPUTS = 64,
    SOUNDSCAPE_MAX_SOURCES = 2 * SOUNDSCAPE_MAX_CARS + SOUNDSCAPE_MAX_SPRITES,
};

typedef struct {
    spatial_settings space;
    int max_voices; /* sounds at once on this device; the least important and faintest make way */
} soundscape_settings;

typedef struct {
    int id;            /* from 0, below SOUNDSCAPE_MAX_CARS; it gives the engine its own pitch */
    sound_motion at;   /* at the next frame to be rendered */
    float speed_share; /* of top speed */
    bool throttle;
    /* The driver's own engine: quiet, centred, and heard wherever the car is. List the car twice: once as every
     * device does, and once with this set and the throttle straight from the thumb. */
    bool own;
} sound_car;

typedef struct {
    sound_name name; /* SOUND_COUNTDOWN or later */
    double frame;    /* when it starts */
    bool everywhere; /* centred, on every device that has a listener; otherwise the nearest one hears it from: */
    float x_m, y_m;
    int id; /* only for soundscape_move_sprite() */
} sound_sprite;

/* Private: an engine or a sprite. */
typedef struct {
    enum { SOURCE_FREE, SOURCE_WAITING, SOURCE_PLAYING, SOURCE_LEAVING } state;
    bool is_engine, everywhere, placed, admitted;
    sound_car car; /* of a sprite, only `at` */
    sound_sprite sprite;
    playhead head;
    float presence; /* from 0 to 1: follows `admitted` */
    float rank;     /* 0 if this device cannot hear it */
    double step;    /* bank frames per device frame */
    pair_share shares[AUDIENCE_MAX_MINE];
    voice_memory voices[AUDIENCE_MAX_MINE][2];
} sound_source;

/* About 160 kB, all private. */
typedef struct {
    const sound_bank *bank;
    double rate_hz;
    int outputs, max_voices, block_frames;
    acoustics air;
    chebyshev rear_filter;
    audience listeners;
    sound_source sources[SOUNDSCAPE_MAX_SOURCES]; /* cars by id, own engines by id, then sprites */
    limiter effects_limiter, sum_limiter;
    float held_peak, hold_left_s, music_gain;
    float mix_gain, wanted_mix_gain;
    float effects[VOICES_MAX_FRAMES * SOUNDSCAPE_MAX_OUTPUTS];
} soundscape;

/* For a track on a table: full level within 25 cm, Doppler as if the cars were ten times faster, and 24 voices. */
soundscape_settings soundscape_defaults(void);

/* Starts silent, with no listener. `bank` must outlast it; `rate_hz` is at least 8000. False if the bank's index is
 * unfit. */
bool soundscape_init(soundscape *self, const sound_bank *bank, double rate_hz, int outputs,
                     soundscape_settings settings);

/* Every listener in the world, as at the next frame to be rendered, with up to AUDIENCE_MAX_MINE marked as this
 * device's. False, with nothing changed, if they break a limit. */
bool soundscape_set_listeners(soundscape *self, const sound_listener *listeners, int count);

/* All the cars; those left out fade away. They keep their velocity until the next call. One with a bad id or a
 * number that is not finite is left out. */
void soundscape_set_cars(soundscape *self, const sound_car *cars, int count);

/* If its frame has passed, a sprite for everywhere joins in step with the other devices, and one with a position
 * starts at once, or never if it is 0.25 s late. False if it is not a sprite, or there is no room. */
bool soundscape_play(soundscape *self, sound_sprite sprite);

/* It keeps its velocity until the next call. */
void soundscape_move_sprite(soundscape *self, int id, sound_motion at);

/* Forgets the sprites that have not started, as when a countdown is aborted. */
void soundscape_cancel_sprites(soundscape *self);

/* Writes `count` interleaved frames of effects, the first at `frame`. Returns the gain, from 0.25 to 1, that the
 * music should have reached by then; with it, music within full scale and these effects cannot clip together. */
float soundscape_render(soundscape *self, double frame, float *out, int count);

/* The volume of the effects in soundscape_mix(), from 0 to 1; 1 at first. It moves there smoothly. */
void soundscape_set_mix_gain(soundscape *self, float gain);

/* Instead of soundscape_render(): ducks the music in `samples`, adds the effects and limits the sum. With no effect
 * to hear, music under 0.9 of full scale is left bit for bit. */
void soundscape_mix(soundscape *self, double frame, float *samples, int count);
