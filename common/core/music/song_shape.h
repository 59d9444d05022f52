/* What scheduling needs to know of a song: its grid and lengths, with no names and no audio. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/rate.h"

enum {
    SONG_MAX_LAYERS = 64,
    SONG_MAX_ARRANGEMENTS = 64,
    SONG_MAX_ORDER = 256,
    SONG_MIN_FRAMES = SONG_RATE / 10, /* of an arrangement and of a segment, so that joins never overlap */
    SONG_MAX_SEGMENT_FRAMES = 4 * SONG_RATE,
    /* Every join is a cross-fade this long that ends on the join, so that what enters keeps its attack. */
    SONG_JOIN_FRAMES = 240,
};

typedef struct {
    int64_t beats;          /* length of one pass; with no tempo a beat is one frame */
    int64_t frames;         /* length of its stems: `beats` to the nearest frame */
    int32_t segment_frames; /* length of each of a stem's segments but the last, which may be shorter */
} arrangement_shape;

typedef struct {
    uint64_t id;        /* the first 64 bits of the manifest's hash; never 0 */
    double beat_frames; /* need not be whole; 1 with no tempo */
    int beats_per_bar;  /* 0 with no tempo */
    int layer_count;
    int arrangement_count;
    int order_count; /* 0 when arrangements do not advance by themselves */
    arrangement_shape arrangements[SONG_MAX_ARRANGEMENTS];
    /* What rings on after a pass of each arrangement: 0, or up to its length. It is cut into segments as the pass is,
     * and their indexes follow those of the pass. */
    int32_t tail_frames[SONG_MAX_ARRANGEMENTS];
    bool is_section[SONG_MAX_ARRANGEMENTS]; /* cut out of a whole song, rather than a loop that runs beside others */
    uint8_t order[SONG_MAX_ORDER];          /* arrangement indexes, one pass each, repeated from the top */
} song_shape;

static inline bool song_shape_has_tempo(const song_shape *song) { return song->beats_per_bar > 0; }

/* Frames in one beat. `bpm` counts quarter notes, as music software does; `beat_unit` is the metre's lower number. */
double song_shape_beat_frames(double bpm, int beat_unit);

/* Frames from beat 0 to `beat`. Each is rounded by itself, so a fractional bar never drifts. */
int64_t song_shape_frame_of_beat(const song_shape *song, int64_t beat);

/* The beat that `frame`, counted from beat 0, falls in. */
int64_t song_shape_beat_at_frame(const song_shape *song, int64_t frame);

/* Of one pass. */
int song_shape_segment_count(const song_shape *song, int arrangement);

/* Of one pass and its tail. */
int song_shape_stored_count(const song_shape *song, int arrangement);
