/* How a host's requests change the timeline.
 *
 * `earliest_frame` is now plus the look-ahead: the first frame that every speaker can still change. Entries up
 * to it are final and a request follows them; a pending switch after it is replaced. Each returns the frame
 * at which the request takes effect, or REQUEST_REFUSED, changing nothing, if the timeline is full. */
#pragma once

#include "core/music/song_place.h"

#define REQUEST_REFUSED INT64_MIN

enum {
    /* Enough for a message, a decode and an output buffer on a good network. */
    LOOK_AHEAD_MIN_FRAMES = SONG_RATE / 5,
    /* A slower speaker cross-fades in late rather than hold up the rest. */
    LOOK_AHEAD_MAX_FRAMES = SONG_RATE * 3 / 2,
    /* A speaker's trim may have it play up to a second behind. */
    LOOK_BACK_FRAMES = SONG_RATE * 3 / 2,
};

/* Changes to the top of a song's first arrangement, on a bar line if another is playing. */
int64_t request_song(timeline *line, const song_shape *song, int64_t earliest_frame);

/* The rest need a song to have been chosen. Playing starts at the top of the arrangement that was last heard. */
int64_t request_play(timeline *line, int64_t earliest_frame);
int64_t request_stop(timeline *line, int64_t earliest_frame);

/* Plays from a place, whatever was playing. */
int64_t request_place(timeline *line, song_place place, int64_t earliest_frame);

/* Drops a switch that is still pending. */
void request_take_back_switch(timeline *line, int64_t earliest_frame);

/* A loop enters at the same bar and beat, and a section at its top. If the song's order has it, the order goes on
 * from there. */
int64_t request_switch(timeline *line, int arrangement, switch_point point, int64_t earliest_frame);

/* Repeats the arrangement that is playing, or the one that a pending switch brings, until the next switch or stop; or
 * lets the song's order go on from it. */
int64_t request_hold(timeline *line, bool holds, int64_t earliest_frame);

/* Drops the entries that no speaker can still be playing. */
void request_forget_past(timeline *line, int64_t now_frame);
