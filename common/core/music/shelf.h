/* The decoded segments that a speaker holds, and which of them to let go. The caller owns their samples. */
#pragma once

#include "core/music/score.h"

enum {
    /* Under 4 MB in stereo. A loop of up to 20 s stays whole and is decoded once; longer pieces pass through. */
    SHELF_SEGMENTS_PER_LAYER = 5,
    SHELF_CAPACITY = 8 * SONG_MAX_LAYERS,
    /* Cues whose first segments are kept decoded. Those are about a second long, so under 20 MB in all. */
    SHELF_STANDBY_CUES = 96,
    /* Long enough to fetch a segment over a poor link, short enough to need at most two per layer. */
    SHELF_AHEAD_FRAMES = 3 * SONG_RATE,
};

/* Zero is empty. */
typedef struct {
    int count;
    uint16_t index[2 * SHELF_CAPACITY];     /* a hash table of places in the list, from 1 */
    segment_audio segments[SHELF_CAPACITY]; /* oldest first */
} shelf;

/* What must be on the shelf soon. First come the timeline's layers, which the speaker is not ready without. Then come
 * cues and scenes that are about to play, and last the starts of the cues that a trigger may call for. */
typedef struct {
    int layer_count, playing_count, count; /* where each of the three ends */
    int64_t frame;                         /* that they were found for */
    segment_key keys[SHELF_CAPACITY];      /* in each, soonest first */
} shelf_needs;

/* For a speaker that is about to render `frame`. `ahead_frames` is usually SHELF_AHEAD_FRAMES. */
void shelf_find_needs(const score *music, int64_t frame, int ahead_frames, shelf_needs *needs);

/* Likewise for one that plays a score and is about to play another, which may be NULL. */
void shelf_find_needs_of_two(const score *playing, int playing_ahead_frames, const score *coming, int64_t frame,
                             shelf_needs *needs);

/* NULL if it is not there. */
const segment_audio *shelf_find(const shelf *held, segment_key key);

static inline bool shelf_has(const shelf *held, segment_key key) { return shelf_find(held, key); }

/* Whether it has the soonest need of every layer of the timeline. */
bool shelf_has_first(const shelf *held, const shelf_needs *needs);

/* Whether it has what those layers play at that frame. */
bool shelf_can_play(const shelf *held, const score *music, int64_t frame);

/* Takes off a segment that is not needed, if the needs leave no room for it. Call it until it returns false. */
bool shelf_take_surplus(shelf *held, const shelf_needs *needs, segment_audio *taken);

/* False if it is full. A segment with no channels stands for silence. */
bool shelf_add(shelf *held, segment_audio segment);

/* Empties it, and passes each segment's samples to `release`. */
void shelf_clear(shelf *held, void (*release)(void *samples));

/* As assigning it, but quicker. */
void shelf_copy(shelf *to, const shelf *from);
