/* The measured delays and Keep in tune, as a part of a session's saved state. */
#pragma once

#include "server/tuning/tuning.h"

/* NULL if there is nothing to save. */
json_t *tuning_save(const struct session *session);

/* `saved` may be NULL. */
bool tuning_restore(struct session *session, const json_t *saved, failure *why);

/* Sets the place from an object's "position": [x, y] or [x, y, metres below the loudspeakers]. */
bool tuning_read_position(const json_t *object, tuning_microphone *microphone, failure *why);
