/* What the host sets of a race, as JSON, and what is kept of it between runs. */
#pragma once

#include "server/race/race.h"

json_t *race_settings_describe(const race *self);

/* Each takes the keys that it knows from an object, and changes nothing if one is wrong. */
bool race_settings_read(const json_t *object, race *self, failure *why);
bool race_place_read(const json_t *object, heat_place *place, failure *why);

/* "x" and "y", in percent of the table. */
json_t *race_place_describe(heat_place place);

/* NULL for a session that has had no race, which race_restore() takes too. */
json_t *race_save(const struct session *session);
bool race_restore(struct session *session, const json_t *saved, frame_time now, failure *why);
