/* Sound effects that a show places in the room, or sends along a path. Each is heard from the nearest output that
 * has a position. One thread; all is real-time safe. */
#pragma once

#include "core/dsp/soundscape.h"
#include "core/floor_point.h"

enum {
    CUES_MAX = 16,
    CUE_MAX_POINTS = 16,
    CUE_MAX_FRAMES = 600 * SONG_RATE,
    CUES_MAX_METRES = 1000, /* either way */
};

typedef struct {
    int id;          /* above 0, and not used again */
    sound_name name; /* a sprite, or SOUND_ACCELERATION for an engine */
    int64_t start_frame;
    int frames; /* that the path takes, at an even speed; an engine lasts this long */
    int point_count;
    floor_point path[CUE_MAX_POINTS];
} cue;

/* Plain data, the same on every speaker. */
typedef struct {
    int cue_count, listener_count;
    cue cues[CUES_MAX];
    floor_point listeners[AUDIENCE_MAX_LISTENERS];
} cue_sheet;

/* One output's. */
typedef struct {
    soundscape scape;
    int begun[CUES_MAX]; /* the ids of the latest sprites */
    int next_begun;
    double busy_until_frame;
} cue_player;

/* The frame by which it has died away. */
int64_t cue_end_frame(const cue *self);

/* As soundscape_init(), for one channel. */
bool cue_player_init(cue_player *self, const sound_bank *bank, double rate_hz);

/* Call it before each short block. False if there is nothing to hear; otherwise mix with soundscape_mix() on `scape`.
 */
bool cue_player_follow(cue_player *self, const cue_sheet *sheet, int own_listener, double frame);
