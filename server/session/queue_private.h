/* The queue, for the rest of this folder. */
#pragma once

#include "server/session/session_private.h"

/* The latest versions of its songs, as a playlist. Those that will never come back leave it. Returns the count. */
int queue_find_songs(transport *music, playlist_item items[PLAYLIST_MAX_ITEMS]);

/* NULL if there is nothing to keep. */
json_t *queue_save(const transport *music);
bool queue_restore(struct session *self, const json_t *saved, failure *why);
