/* Encoded songs in the XDG cache. An entry is a packed folder named after everything that went into it. Packing is
 * deterministic, so two programs that fill one entry at once write the same files. */
#pragma once

#include "song/importer/listing.h"

typedef struct cache_entry cache_entry;

/* Finds or starts the entry for a draft's files. Nothing removes it until it is closed. NULL on failure. */
cache_entry *cache_open(const draft *work, const listing *found, failure *why);

/* The entry that was last finished for a path, whatever its files are now. NULL if there is none. */
cache_entry *cache_open_earlier(const char *path);

/* An empty entry that is never finished, so that the first pruning after it is closed, or its program killed, takes it.
 */
cache_entry *cache_open_scratch(failure *why);

const char *cache_folder(const cache_entry *entry);

/* Keeps where the entry came from, for pruning, and what is to be told again at each start. */
bool cache_write_notes(const cache_entry *entry, const json_t *notes, failure *why);

/* NULL if there are none yet. */
json_t *cache_read_notes(const cache_entry *entry);

/* Removes the entries that no program has open and that are unfinished, or whose source is gone, or whose source is
 * that of `current`, which may be NULL. A source among the keys of `spared` does not count as gone. */
void cache_prune(const cache_entry *current, const json_t *spared);

/* Accepts NULL. */
void cache_close(cache_entry *entry);
