/* Scenes: other music that a trigger fades in, and that fades out again by itself. The session's own music runs on
 * beneath it, unheard. */
#pragma once

#include "server/exhibit/exhibit_state.h"

/* A scene of the config's, or else an arrangement of the song that is playing. `times` may have "seconds" and "fade_s".
 * Calling the one that is playing makes it last longer. Returns the frame at which it starts, or REQUEST_REFUSED. */
frame_time scenes_call(struct session *session, const char *name, const json_t *times, frame_time now, failure *why);

/* Goes back to the music now, with the scene's fade. */
void scenes_end(struct session *session, frame_time now);

/* For a state; NULL for none. */
json_t *scenes_describe(const struct session *session, frame_time now);

/* For a status: the names of the config's `scenes`, and the `scene` that is playing. */
json_t *scenes_summarise(const struct session *session, frame_time now);
