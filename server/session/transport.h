/* What a session plays, and when: the one owner of play, stop, switches and the playlist. */
#pragma once

#include "core/music/playlist.h"
#include "core/music/requests.h"
#include "server/session/services.h"

/* As the host sees it: playing, about to, or in a pause of its playlist. */
bool transport_is_playing(const struct session *self);

/* By the host, so that neither a speaker nor an opening starts it. */
bool transport_is_stopped(const struct session *self);

/* The entries that are final. NULL while the position is being recovered. */
const timeline *transport_timeline(const struct session *self);

/* Likewise, with as much of the playlist after them as fits. It is empty if the session has no song. `rest`, which may
 * be NULL, gets what playlist_foretell() returns. */
timeline transport_forecast(const struct session *self, playlist *rest);

/* Of all that is left to chance. */
uint32_t transport_seed(const struct session *self);

/* What to add to a time of an earlier epoch. False unless speakers have brought the position from that one. */
bool transport_find_shift(const struct session *self, uint32_t epoch, frame_time *shift);

/* The entry that the timeline comes to, once all that is pending has happened. */
const timeline_entry *transport_last_entry(const struct session *self);

/* The entry being heard. NULL in silence, and once a stop has been asked for. */
const timeline_entry *transport_heard_entry(const struct session *self, frame_time now);

/* What is being heard, or else what `play` would start. A session with no song has one with no title and no layers. */
const song *transport_song(const struct session *self, frame_time now);
int transport_arrangement(const struct session *self, frame_time now);

/* Likewise, but a song that the host has chosen counts before it begins. */
const song *transport_chosen_song(const struct session *self, frame_time now);

/* The title of its own song while it waits for the library to have that; otherwise NULL. */
const char *transport_missing_song(const struct session *self);

/* A generous time for telling this many speakers of a change. */
frame_time transport_sending_frames(int speakers);

/* Now and the look-ahead: the first frame that every speaker can still change. */
frame_time transport_earliest_frame(const struct session *self, frame_time now);

/* The host's requests. Each returns the frame at which it takes effect, or REQUEST_REFUSED. */
frame_time transport_play(struct session *self, frame_time now, failure *why);
frame_time transport_stop(struct session *self, frame_time now, failure *why);
frame_time transport_switch(struct session *self, const char *arrangement, switch_point point, frame_time now,
                            failure *why);
frame_time transport_hold(struct session *self, bool holds, frame_time now, failure *why);
frame_time transport_choose_song(struct session *self, const song *packed, frame_time now, failure *why);

/* Speakers are told nothing while a session holds its position for a song that is late. This gives that up, so that a
 * change by the host reaches them. */
void transport_stop_holding(struct session *self, frame_time now);

/* Opening hours. Closing is called for as long as they are over, and leaves a stop in force; opening ends one. */
void transport_close(struct session *self, int fade_frames, frame_time now);
void transport_open(struct session *self, frame_time lead, int fade_frames, frame_time now);

/* Switches on the first bar line from `frame`, for a policy such as a race. Unlike the host's switch this does not
 * outlast a restart or delay the playlist, and ending it brings the host's arrangement back. */
void transport_divert(struct session *self, int arrangement, frame_time frame, frame_time now);
void transport_end_diversion(struct session *self, frame_time now);
