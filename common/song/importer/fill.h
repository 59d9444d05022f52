/* The part of an import that reads a user's audio, and so may run in a process of its own. */
#pragma once

#include "song/importer/cache.h"
#include "song/importer/listing.h"

typedef struct {
    const char *path;
    import_options options;
    const cache_entry *entry;
    const char *scratch; /* a folder to use in place of a new one, or NULL */
    json_t *old_layout;  /* from old_layout_find(), or NULL */
} fill_order;

/* Lists the draft's own path. A packed song takes no edits. */
bool fill_list(draft *work, listing *found, failure *why);

/* Writes the segments into the entry. Returns imported_song's notes with the texts of the "manifest" and of any
 * "cue_manifest", or only the "songs" of a source that holds several. NULL on failure. */
json_t *fill_entry(const fill_order *order, failure *why);
