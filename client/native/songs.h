/* The manifests of the songs in the timeline. */
#pragma once

#include "core/music/scene_builder.h"
#include "song/song.h"

/* `loaded` is called when a manifest has come. */
void songs_init(void (*loaded)(void));

/* Starts to load one that is missing, and returns NULL meanwhile. */
const song *songs_need(const hash *id);

/* NULL unless it is loaded. */
const song *songs_find(uint64_t shape_id);

/* Frees those that neither the scene builder nor the audio thread uses. No other thread may be reading a song. */
void songs_prune(const scene_builder *builder, uint64_t oldest_revision);

/* Whether one that the timeline needs has not come yet. */
bool songs_are_missing(const timeline *line);

void songs_free(void);

/* A manifest that came with a state. One that does not parse is left for songs_need() to fetch and report. */
void songs_take(const char *manifest);
