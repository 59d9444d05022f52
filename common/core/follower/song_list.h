/* The songs that a speaker holds the manifests of. */
#pragma once

#include "core/follower/driver.h"
#include "core/music/scene_builder.h"

/* More than a host can put into a timeline by hand, and those that stand by. Beyond it, a song waits for an earlier one
 * to leave. */
enum { SONG_LIST_CAPACITY = 16 + SCORE_MAX_STANDBY };

typedef struct {
    fetch_job job; /* first, so that the job leads back here. Once it has ended, its song is the slot's */
    double resting_until_ns;
} song_slot;

/* Zero is empty. */
typedef struct {
    song_slot slots[SONG_LIST_CAPACITY];
} song_list;

/* Starts to fetch one that is missing, and returns NULL meanwhile. `text` is its manifest, or NULL. */
const song_shape *song_list_need(song_list *self, driver_handle driver, const hash *id, const char *text,
                                 double now_ns);

/* The manifest's job of a song that it holds, by its shape's id. */
const fetch_job *song_list_find(const song_list *self, uint64_t shape_id);

void song_list_finish(fetch_job *job, bool ok, double now_ns);

/* Frees those that the builder does not use, or all for NULL. Nothing else may be reading one. */
void song_list_prune(song_list *self, driver_handle driver, const scene_builder *builder);

/* Whether the score waits for a manifest. */
bool song_list_lacks_song(const timeline *line);
