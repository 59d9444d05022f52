/* Songs and pauses that follow one another for ever. Each becomes one entry of the timeline. */
#pragma once

#include "core/music/timeline.h"

enum { PLAYLIST_MAX_ITEMS = 256, PLAYLIST_MIN_FRAMES = SONG_RATE /* a shorter song is repeated */ };

typedef struct {
    const song_shape *song; /* NULL for a pause */
    int arrangement;        /* -1 for the song's order, or its first arrangement if it has none */
    int repeat;
    int64_t pause_frames; /* an item with neither this nor a song is passed over */
} playlist_item;

typedef struct {
    int count;
    playlist_item *items;
    int overlap_frames; /* of one song with the next, up to a third of the first */

    int next;
    int64_t next_frame; /* when that item begins; 0 while the playlist is not running */
} playlist;

/* Once through its order or, if it has none, its first arrangement. */
int64_t playlist_song_frames(const song_shape *song);

/* The first song from the next item on, or NULL if it has none. */
const playlist_item *playlist_next_song(const playlist *self);

/* The rest need a song. This one runs it from that song, no earlier than `frame`. False if the timeline is full. */
bool playlist_start(playlist *self, timeline *line, int64_t frame);

/* Appends the next item. False if the timeline is full. */
bool playlist_advance(playlist *self, timeline *line);

/* After a song from outside the playlist has been put last in the timeline: the next item follows that song. */
void playlist_follow_song(playlist *self, const timeline *line);

/* Likewise for a song that may be part-way through at `frame`. */
void playlist_follow_from(playlist *self, const timeline *line, int64_t frame);

/* After a switch: a running playlist waits for the end of the new arrangement's pass. */
void playlist_follow_switch(playlist *self, const timeline *line);

/* Passes over the whole rounds that end by `frame`, so that catching up takes at most one more. */
void playlist_skip_rounds(playlist *self, int64_t frame);

/* Appends as much of the future as fits, with at most `max_songs` songs in all, for speakers to go on without the
 * server. If a whole round fits it is marked as a cycle. Otherwise they repeat the last entry, which is a song. */
void playlist_foretell(playlist self, timeline *line, int max_songs);
