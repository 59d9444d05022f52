/* Encoded songs in the XDG cache. An entry is named after a song's files. It holds what was heard in them, the segments
 * of each layer that has been made from them, and the manifest and notes of the latest import. Packing is
 * deterministic, so two programs that fill one entry at once write the same segments. */
#pragma once

#include <jansson.h>

#include "song/import_types.h"

#define CACHE_LAYER_FOLDER "layers"

typedef struct cache_entry cache_entry;

/* Finds or starts the entry for a path whose files have that listing_key(). `member` is as in import_options. Nothing
 * removes the entry until it is closed. NULL on failure. */
cache_entry *cache_open(const char *path, const char *member, const hash *listed, failure *why);

/* The entry that was last finished for a path, whatever its files are now. NULL if there is none. */
cache_entry *cache_open_earlier(const char *path);

/* The notes of the last import that Tutti 0.1.0 made of a path, with its "manifest"; or NULL. Pruning keeps them, since
 * the song's drive may be away, and a second server may have yet to be upgraded. */
json_t *cache_read_old_layout(const char *path);

/* An empty entry that is never finished, so that the first pruning after it is closed, or its program killed, takes it.
 */
cache_entry *cache_open_scratch(failure *why);

/* A folder that another process holds as an entry. It cannot be finished through this. */
cache_entry *cache_borrow(const char *folder);

const char *cache_folder(const cache_entry *entry);

/* A file in the entry, with a hash against damage. Reading gives no bytes if it is missing or damaged. */
bool cache_write_checked(const cache_entry *entry, const char *name, blob content, failure *why);
blob cache_read_checked(const cache_entry *entry, const char *name, size_t max_size);

/* Keeps where the entry came from, for pruning, and the result of an import. `imported` may be NULL. */
bool cache_finish(const cache_entry *entry, const json_t *notes, const imported_song *imported, failure *why);

/* NULL if there are none yet. */
json_t *cache_read_notes(const cache_entry *entry);

/* Removes the entries that no program has open and that are unfinished, or whose source is gone, or whose source is
 * that of `current`, which may be NULL. A source among the keys of `spared` does not count as gone. */
void cache_prune(const cache_entry *current, const json_t *spared);

/* Accepts NULL. */
void cache_close(cache_entry *entry);
