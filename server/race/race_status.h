/* A race as JSON. Each returns a new value. */
#pragma once

#include "server/race/race_state.h"

/* For the host. */
json_t *race_status(const race *self, frame_time now);

/* For a speaker, which learns no other speaker's id, or for a console if `reader` is NULL. */
json_t *race_status_message(const race *self, const speaker *reader, frame_time now);
