/* All that a speaker needs to know, in one message. It holds no roster, so a join is not news to the others. */
#pragma once

#include "server/exhibit/repertoire.h"
#include "server/session/session.h"

/* The part that a session's speakers share. */
json_t *state_message_shared(const struct session *session, const repertoire *known, frame_time now);

/* The value of its "speaker". */
json_t *state_message_own(const speaker *self, const repertoire *known, frame_time now);

/* The manifest of the session's latest song, which saves a newcomer two round trips. NULL if it is large. */
json_t *state_message_manifest(const struct session *session);
