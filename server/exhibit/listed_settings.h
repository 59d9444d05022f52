/* The volume and the trim of a place in the plan. They are its speaker's settings, which follow the place through a
 * swap and an export. Where the config has them they hold until the host sets others, which takes them out of it. */
#pragma once

#include "server/exhibit/exhibit_state.h"

/* Each new object has the "volume" and the "trim_ms" of a place, from 0, even if its board has gone. */
json_t *listed_settings_of(const struct session *session, int index);

/* For one that has taken its place: the config's settings, or else those of the board of its name that it replaces. */
void listed_settings_give(speaker *self, bool has_joined, frame_time now);

/* Writes each place's settings into a copy of the config. */
void listed_settings_export(json_t *root, frame_time now);
