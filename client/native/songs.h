/* The manifests of the songs in the timeline. */
#pragma once

#include "core/music/stage.h"
#include "song/song.h"

/* `loaded` is called when a manifest has come. */
void songs_init(void (*loaded)(void));

/* Starts to load one that is missing, and returns NULL meanwhile. */
const song *songs_need(const hash *id);

/* NULL unless it is loaded. */
const song *songs_find(uint64_t shape_id);

/* Frees those that neither the stage nor the audio thread uses. No other thread may be reading a song. */
void songs_prune(const stage *staged, uint64_t oldest_revision);

/* Whether one that the timeline needs has not come yet. */
bool songs_are_missing(const timeline *plan);

void songs_free(void);
