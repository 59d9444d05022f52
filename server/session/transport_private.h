/* The steps that the transport's parts are made of. Unless one says so, it reports nothing. */
#pragma once

#include "server/session/session_private.h"
#include "server/session/transport.h"

/* Stands in the timeline while a session has no song. It has no layers, and is never played. */
extern const song NO_SONG;

const timeline_entry *transport_last(const transport *self);

/* Whether its timeline moves on, heard or not. */
static inline bool transport_runs(const transport *self) { return self->state >= TRANSPORT_PLAYING; }

/* Makes the timeline silent and of this epoch, at the top of an arrangement, or of the song with -1. A transport that
 * ran is left waiting. */
void transport_reset(transport *self, const song *packed, int arrangement);

/* Takes the playlist back to its top, with a new seed unless that is fixed. */
void transport_rewind(transport *self);

/* 0 unfixes it. What is playing keeps the seed that it has. */
void transport_fix_seed(transport *self, uint32_t seed);

/* As transport_reset(), at the arrangement that it has. */
void transport_start_afresh(transport *self);

/* Moves the playlist's items that begin by `frame` into the timeline, and reports them. */
void transport_commit(struct session *self, frame_time frame, frame_time now);

/* Undoes that for the last of them, if it begins after `frame`. */
void transport_take_back_item(transport *self, frame_time frame);

/* Whether the timeline can take another song, and a stop after it. */
bool transport_has_room(const transport *self);

/* NULL unless `play` would go on from part-way through the song. */
const song_place *transport_paused_at(const transport *self);

/* False if what it plays is not known. */
bool transport_check_position(const struct session *self, failure *why);

/* Makes the timeline ready for a request_ function, and returns the `earliest_frame` for it. */
frame_time transport_begin_request(struct session *self, frame_time now);

/* Reports a request that is to take effect at `frame`, or explains REQUEST_REFUSED. Returns `frame`. */
frame_time transport_finish_request(struct session *self, frame_time frame, frame_time now, failure *why);

/* As request_play(), request_stop() and request_song(), with the playlist. A fade of 0 is the usual one. */
frame_time transport_start(struct session *self, frame_time earliest, int fade_frames, frame_time now);
frame_time transport_halt(struct session *self, transport_state after, frame_time earliest, int fade_frames,
                          frame_time now);
frame_time transport_change_song(transport *self, const song *packed, frame_time earliest);

/* Whether it has what it should play. Any other song than the playlist's or the host's would be the wrong one. */
bool transport_has_song(const transport *self);

/* Lets the playlist go on from what is playing. */
void transport_find_place(struct session *self, frame_time now);

/* Starts, stops or cues as the speakers, the song and the playlist now demand, and reports that. */
void transport_settle(struct session *self, frame_time now);
