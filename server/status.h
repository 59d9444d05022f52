/* What the API tells the host. Each returns a new value. */
#pragma once

#include "server/session.h"

json_t *status_of_song(const song *packed);
json_t *status_of_session(const session *group);
json_t *status_with_speakers(const session *group);
json_t *status_of_speaker(const speaker *self);

/* Where the music is at a frame at which it plays. */
json_t *status_of_bar(const session *group, int64_t frame);

/* To the millisecond; 0 for the past. */
json_t *status_seconds_until(int64_t frame);
