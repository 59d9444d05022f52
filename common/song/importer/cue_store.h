/* Encodes a song's cues into its place in the cache, and remembers each, so that an edit encodes only those whose sound
 * it changes. */
#pragma once

#include "song/importer/cache.h"
#include "song/importer/draft.h"

typedef struct {
    hash key;
    bool has_peak, has_segments;
    struct {
        double peak;    /* of the cue as it decodes when it is not turned down */
        double turn_db; /* by which its segments are, 0 or less */
    } levels;
} stored_cue;

typedef struct {
    stored_cue cues[SONG_MAX_CUES];
    bool is_complete;
} cue_store;

/* Sets the bank's gain from the song's, and fills in the segments of the cues that the entry has at that gain. */
cue_store cue_store_load(draft *work, const cache_entry *entry);

/* Encodes the others. Their tracks must have paths. */
bool cue_store_fill(cue_store *self, draft *work, const cache_entry *entry, failure *why);

/* Notes the cues that are turned down, adds to the keys that the cache is to keep, and gives the song its bank's id.
 * Returns the bank's manifest, for the caller to free. */
blob cue_store_finish(const cue_store *self, draft *work, json_t *keys);
