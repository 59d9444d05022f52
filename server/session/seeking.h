/* Pausing, seeking and skipping. Each request returns the frame at which it takes effect, or REQUEST_REFUSED. */
#pragma once

#include "core/music/song_place.h"
#include "server/session/services.h"

/* A stop that `play` goes on from. */
frame_time seeking_pause(struct session *self, frame_time now, failure *why);

/* To that many frames from the song's top. A session that is not playing is left paused there. */
frame_time seeking_seek(struct session *self, frame_time frames, frame_time now, failure *why);

/* To the next song of the queue or the playlist. */
frame_time seeking_next(struct session *self, frame_time now, failure *why);

bool seeking_is_paused(const struct session *self);

/* What is being heard, or where `play` would start. */
song_place seeking_place(const struct session *self, frame_time now);
