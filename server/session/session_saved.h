/* What is stored of a session. Songs are stored by their ids and keys, never by their paths. */
#pragma once

#include "server/session/services.h"

/* Shares no value with the session, so another thread may write it out. */
json_t *session_save(const struct session *self, frame_time now);

typedef struct {
    bool starts_anew; /* with the library's first song, unless that is its song already */
    bool is_room;
} restore_as;

/* Makes the session, with its seats. Their speakers' records come first. NULL on failure. */
struct session *session_restore(json_t *saved, restore_as how, frame_time now, failure *why);

/* Call it when the library has changed, since a session may be waiting for its song. */
void session_look_for_song(struct session *self, frame_time now);
