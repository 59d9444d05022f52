/* Remembers which segments each layer was encoded to, by all that goes into them, so that renaming, reordering and
 * regrouping encode only the layers whose audio changes. */
#pragma once

#include "song/importer/cache.h"
#include "song/importer/draft.h"

typedef struct layer_store {
    hash keys[SONG_MAX_LAYERS];
    bool has_layer[SONG_MAX_LAYERS];
    hash peak_key; /* of the layers together, in any order */
    bool has_peak, is_complete;
    double peak;
} layer_store;

/* Makes room for the names of all the song's segments, and fills in those of the layers that the entry has. */
layer_store layer_store_load(draft *work, const cache_entry *entry);

/* Writes what layer_store_load() did not find, once it is encoded. */
bool layer_store_save(const layer_store *self, const draft *work, const cache_entry *entry, failure *why);

/* An object with its keys, which tell the cache what to keep. */
json_t *layer_store_keys(const layer_store *self, const draft *work);
