/* A decoded segment of a stem. */
#pragma once

#include <stdint.h>

#include "core/music/song_shape.h"

enum {
    SEGMENT_LEAD_FRAMES = SONG_JOIN_FRAMES, /* guard audio kept before the segment, to fade in on */
    SEGMENT_SPARE_FRAMES = 2,               /* and after it: a pass of a fractional length may be a frame longer */
    SEGMENT_FULL_SCALE = 32768,
};

typedef struct {
    uint64_t song_id;
    int arrangement, layer, index;
} segment_key;

typedef struct {
    segment_key key;
    int channels;     /* 1 or 2 */
    int frames;       /* per channel, with the lead and the spare frames */
    int16_t *samples; /* planar: all of the first channel, then all of the second */
    float opposition; /* from 0, if its two sides can be summed, to 1 if they would cancel */
} segment_audio;

/* Sets the opposition, once the samples are there. */
void segment_audio_measure(segment_audio *self);

static inline bool segment_key_equal(segment_key a, segment_key b) {
    return a.song_id == b.song_id && a.arrangement == b.arrangement && a.layer == b.layer && a.index == b.index;
}

static inline bool segment_key_is_among(segment_key key, const segment_key *keys, int count) {
    while (count > 0 && !segment_key_equal(key, keys[count - 1])) count--;
    return count > 0;
}
