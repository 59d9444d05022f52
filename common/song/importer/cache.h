/* Encoded songs in the XDG cache. An entry is a packed folder named after everything that went into it. Packing is
 * deterministic, so two programs that fill one entry at once write the same files. */
#pragma once

#include "song/importer/draft.h"

typedef struct cache_entry cache_entry;

/* Finds or starts the entry for a draft that is laid out. Nothing removes it until it is closed. NULL on failure. */
cache_entry *cache_open(const draft *work, failure *why);

const char *cache_folder(const cache_entry *entry);

/* Keeps where the entry came from, for pruning, and the guesses, to be told again at each start. */
bool cache_write_notes(const cache_entry *entry, const json_t *guesses, failure *why);

/* NULL if there are none yet. */
json_t *cache_read_guesses(const cache_entry *entry);

/* Removes the entries that no program has open and that are unfinished, or whose source is gone, or whose source is
 * that of `current`, which may be NULL. */
void cache_prune(const cache_entry *current);

/* Accepts NULL. */
void cache_close(cache_entry *entry);
