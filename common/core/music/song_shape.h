/* What scheduling needs to know of a song: its grid and lengths, with no names and no audio. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/floor_point.h"
#include "core/rate.h"

enum {
    SONG_MAX_LAYERS = 64,
    SONG_MAX_ARRANGEMENTS = 64,
    SONG_MAX_ORDER = 256,
    SONG_MAX_CUES = SONG_MAX_ARRANGEMENTS, /* since each is an arrangement of the song's cue bank */
    SONG_MAX_CUE_FRAMES = 600 * SONG_RATE,
    SONG_MAX_SCATTERS = 8,
    SCATTER_MAX_OVERLAP = 16,         /* of one rule's cues at once: its longest cue, over its mean gap */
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

/* A rule by which a song plays its own cues, at times and places that are left to chance. */
typedef struct {
    uint64_t cues;                                   /* bit n is cue n; each time one of them is drawn */
    int64_t shortest_gap_frames, longest_gap_frames; /* from the start of one to the start of the next */
    float least_gain_db, most_gain_db;
    enum { SCATTER_ANYWHERE, SCATTER_IN_AREA, SCATTER_EVERYWHERE } where;
    floor_point corners[2]; /* of the area */
} scatter_rule;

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
    /* A free layer repeats at a length of its own, whatever the arrangement does, and has no tail. Its stems are
     * all that long. The other layers have no frames here. */
    arrangement_shape free_loops[SONG_MAX_LAYERS];
    /* Its cues are a song of their own, its cue bank, which has no tempo, one layer and an arrangement for each cue. */
    uint64_t cue_bank_id; /* 0 for none. Speakers know it only of a song that scatters */
    scatter_rule scatters[SONG_MAX_SCATTERS];
    int scatter_count;
    bool is_shuffled; /* each time through the order, its passes come in another sequence */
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

static inline bool song_shape_is_free(const song_shape *song, int layer) { return song->free_loops[layer].frames; }

/* The segments of one stem: those of its free loop, or else song_shape_stored_count(). */
int song_shape_stem_count(const song_shape *song, int arrangement, int layer);

/* Whether a seed makes any difference to it. */
static inline bool song_shape_uses_chance(const song_shape *song) { return song->is_shuffled || song->scatter_count; }

/* One time through a song's order. */
typedef struct {
    uint8_t arrangements[SONG_MAX_ORDER];
} song_round;

/* The seed and the round's number matter only if the song is shuffled. */
song_round song_shape_round(const song_shape *song, uint32_t seed, uint32_t number);
