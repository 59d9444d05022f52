/* What the API tells the host. Each returns a new value. */
#pragma once

#include "server/roll.h"

json_t *status_layer_names(char *const all_names[], layer_set layers);
json_t *status_of_song(const song *packed);
json_t *status_of_session(const session *group);
json_t *status_of_speaker(const speaker *self);
roll_describer status_of_line;

/* Where the music is at a frame at which it plays. */
json_t *status_of_bar(const session *group, int64_t frame);

/* To the millisecond; 0 for the past. */
json_t *status_seconds_until(int64_t frame);
