/* The decoded segments that a speaker holds, and which of them to let go. The caller owns their samples. */
#pragma once

#include "core/music/score.h"

enum {
    /* Under 4 MB in stereo. A loop of up to 20 s stays whole and is decoded once; longer pieces pass through. */
    SHELF_SEGMENTS_PER_LAYER = 5,
    SHELF_CAPACITY = SHELF_SEGMENTS_PER_LAYER * SONG_MAX_LAYERS,
    /* Long enough to fetch a segment over a poor link, short enough to need at most two per layer. */
    SHELF_AHEAD_FRAMES = 3 * SONG_RATE,
};

/* Zero is empty. */
typedef struct {
    int count;
    segment_audio segments[SHELF_CAPACITY]; /* oldest first */
} shelf;

/* What must be on the shelf soon. */
typedef struct {
    int count;
    segment_key keys[SHELF_CAPACITY]; /* soonest first */
    int64_t frame;                    /* that they were found for */
} shelf_needs;

/* For a speaker that is about to render `frame`. `ahead_frames` is usually SHELF_AHEAD_FRAMES. */
void shelf_find_needs(const score *music, int64_t frame, int ahead_frames, shelf_needs *needs);

/* Adds those of another score to the list. */
void shelf_add_needs(const score *music, int64_t frame, int ahead_frames, shelf_needs *needs);

bool shelf_has(const shelf *held, segment_key key);

/* Whether it has the soonest need of every layer. */
bool shelf_has_first(const shelf *held, const shelf_needs *needs);

/* Takes off a segment that is not needed, if the needs leave no room for it. Call it until it returns false. */
bool shelf_take_surplus(shelf *held, const shelf_needs *needs, segment_audio *taken);

/* False if it is full. A segment with no channels stands for silence. */
bool shelf_add(shelf *held, segment_audio segment);

/* Empties it, and passes each segment's samples to `release`. */
void shelf_clear(shelf *held, void (*release)(void *samples));
