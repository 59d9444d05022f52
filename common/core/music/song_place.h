/* A place in a song, for pausing and seeking. A song here is once through its order or, in an entry that repeats one
 * arrangement, one pass of that. */
#pragma once

#include "core/music/timeline.h"

typedef struct {
    const song_shape *song;
    int arrangement, order_step;
    int64_t into_pass; /* frames */
    uint32_t seed, round;
    int64_t age_frames; /* these three as in a timeline's entry */
} song_place;

/* The top of an arrangement, or of the song for -1. If the song's order has it, the order goes on from the first such
 * step at or after `from_step`. */
song_place song_place_top(const song_shape *song, int arrangement, int from_step, uint32_t seed, uint32_t round);

/* Of a sounding entry, at a frame that is not before its start. Of a silent one, the top of its arrangement. */
song_place song_place_at(const timeline_entry *entry, int64_t frame);

/* From the song's top to the place, and to its end. */
int64_t song_place_frames(song_place place);
int64_t song_place_length(song_place place);

/* From the top of its pass to the end of the song. */
int64_t song_place_beats_left(song_place place);

/* The place that is `frames` from the top of the same song. It must be within its length. */
song_place song_place_seek(song_place from, int64_t frames);

/* An entry that is at the place at `frame`. */
timeline_entry song_place_entry(song_place place, int64_t frame);

/* When a sounding entry next comes to the end of its song, after `frame`. */
int64_t song_place_end(const timeline_entry *entry, int64_t frame);
