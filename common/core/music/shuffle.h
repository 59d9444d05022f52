/* The sequence in which a shuffled playlist plays its songs. */
#pragma once

#include "core/music/playlist.h"

/* Sets the index of the item that each place of a round has. Every item comes once. No song follows itself, even from
 * one round to the next, unless it makes up more than half of the songs. */
void shuffle_round(const playlist *list, uint32_t round, uint8_t items[PLAYLIST_MAX_ITEMS]);
