/* Songs on their way into the transport: the playlist, and songs that speakers fetch before they play. */
#pragma once

#include "core/music/playlist.h"
#include "server/session/services.h"

/* Copies the items, the overlap and whether it is shuffled. What is playing plays to its end, and a new version of a
 * song comes in once it has been fetched. With none, the queue is the playlist. Call it again whenever the library
 * changes. */
void song_supply_set_playlist(struct session *self, const playlist *given, frame_time now);

/* At once, and with no report. The caller sets the playlist's place. */
void song_supply_replace_items(struct session *self, const playlist_item *items, int count);

/* With the versions that are in force. */
const playlist *song_supply_playlist(const struct session *self);

/* Changes to the song once every speaker has its layers of it. */
void song_supply_fetch_and_play(struct session *self, const song *packed, frame_time now);

/* The song that the speakers are fetching, or NULL; and how many of them it waits for. */
const song *song_supply_coming(const struct session *self);
int song_supply_count_fetching(const struct session *self, frame_time now);

void song_supply_tick(struct session *self, frame_time now);
