/* What the API tells the host. Each returns a new value. */
#pragma once

#include "server/api/speaker_list.h"

json_t *status_layer_names(char *const all_names[], layer_set layers);

json_t *status_of_song(const song *packed);
json_t *status_of_session(const struct session *session, frame_time now);
json_t *status_of_speaker(const speaker *self, frame_time now);
speaker_row_describer status_of_row;

/* Where the music is at a frame at which this entry plays. */
json_t *status_of_bar(const timeline_entry *entry, frame_time frame);
