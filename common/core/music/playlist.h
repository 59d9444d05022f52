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

    int next;
    int64_t next_frame;  /* when that item begins; 0 while the playlist is not running */
    int64_t known_frame; /* the start of the timeline's last entry when `next_frame` was worked out */
} playlist;

/* The first song from the next item on, or NULL if it has none. */
const playlist_item *playlist_next_song(const playlist *self);

/* The rest need a song. This one runs it from that song, no earlier than `frame`. False if the timeline is full. */
bool playlist_start(playlist *self, timeline *line, int64_t frame);

/* Appends the next item. False if the timeline is full. */
bool playlist_advance(playlist *self, timeline *line);

/* After the host has changed the timeline: what was asked for plays to its end, and then the playlist goes on. */
void playlist_make_way(playlist *self, const timeline *line);

/* Appends as much of the future as fits, with at most `max_songs` songs in all, for speakers to go on without the
 * server. It ends on a song, which they would repeat. */
void playlist_foretell(playlist self, timeline *line, int max_songs);
