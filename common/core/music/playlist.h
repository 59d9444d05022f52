/* Songs and pauses that follow one another for ever, in rounds. Each becomes one entry of the timeline. Whatever is
 * left to chance follows from the seed and the round's number, so the server and the speakers come to the same. */
#pragma once

#include "core/music/timeline.h"

enum {
    PLAYLIST_MAX_ITEMS = 256,
    PLAYLIST_MIN_FRAMES = SONG_RATE, /* a shorter song is repeated */
    PLAYLIST_MAX_REPEAT = 10000,
    PLAYLIST_MAX_PAUSE_S = 86400,
    PLAYLIST_MAX_SEED = 999999999,
};

typedef struct {
    const song_shape *song; /* NULL for a pause */
    int arrangement;        /* -1 for the song's order, or its first arrangement if it has none */
    int repeat;
    int64_t pause_frames;        /* an item with neither this nor a song is passed over */
    int64_t pause_spread_frames; /* the pause is longer by anything up to this */
} playlist_item;

typedef struct {
    int count;
    playlist_item *items;
    int overlap_frames; /* of one song with the next, up to a third of the first */
    bool is_shuffled;   /* each round, the songs take one another's places. Pauses keep theirs */
    uint32_t seed;

    uint32_t round;
    int next;           /* the place in that round */
    int64_t next_frame; /* when that item begins; 0 while the playlist is not running */
} playlist;

/* Once through its order or, if it has none, its first arrangement. */
int64_t playlist_song_frames(const song_shape *song);

/* The first song from the next item on, or NULL if it has none. */
const playlist_item *playlist_next_song(const playlist *self);

/* Makes another item the next: one that is later, or for a negative number earlier. It must have items. */
void playlist_step(playlist *self, int items);

/* The rest need a song. This one steps on until the next item is one. */
void playlist_skip_pauses(playlist *self);

/* And then past that. */
void playlist_skip_song(playlist *self);

/* Makes the next item the one after the last in the round that has this song. If none has, it is the first, and the
 * result is false. */
bool playlist_go_past(playlist *self, const song_shape *song);

/* Runs it from its next song, no earlier than `frame`. False if the timeline is full. */
bool playlist_start(playlist *self, timeline *line, int64_t frame);

/* Appends the next item. False if the timeline is full. */
bool playlist_advance(playlist *self, timeline *line);

/* After a song from outside the playlist has been put last in the timeline: the next item follows that song. */
void playlist_follow_song(playlist *self, const timeline *line);

/* Likewise for a song that may be part-way through at `frame`. */
void playlist_follow_from(playlist *self, const timeline *line, int64_t frame);

/* After a switch: a running playlist waits for the end of the new arrangement's pass. */
void playlist_follow_switch(playlist *self, const timeline *line);

/* Passes over whole rounds that end by `frame`, if all are equally long, so that catching up is quick. Call it before
 * each item, since a shuffled playlist can do so only between rounds. */
void playlist_skip_rounds(playlist *self, int64_t frame);

/* Appends as much of the future as fits, with at most `max_songs` songs in all, so that speakers can fetch it and go on
 * without the server. Returns the playlist as it stands after that, for them to run by themselves. It has no items if
 * it has more songs than that; they then repeat the last entry, which is a song. */
playlist playlist_foretell(playlist self, timeline *line, int max_songs);

/* Appends the items that begin in the next few seconds. The oldest entries make way. Returns whether it added any. */
bool playlist_extend(playlist *self, timeline *line, int64_t now_frame);
