/* The songs on offer. One that is replaced or removed stays, unlisted, while a timeline may point into it or a speaker
 * may be fetching it. */
#pragma once

#include "song/import.h"

typedef struct {
    hash key; /* stays the same through edits and new uploads, unlike the song's id */
    char *path;
    json_t *record; /* see kept.h */
} library_source;

typedef struct {
    library_source source;
    imported_song imported;
    int readers;       /* jobs off the loop that use `imported` */
    double unlisted_s; /* when it was last known to be in use, once it is no longer listed */
} library_entry;

/* Imports the songs, or the bundled one if there are none, and those in `folder`, which may be NULL, and then
 * those uploaded to `state_folder`. A bad song among the last two is logged and left out. Blocks. */
bool library_load(char **paths, int count, const char *folder, const char *state_folder, failure *why);

void library_free(void);

/* Rises whenever a song is listed, taken off or freed. */
int library_revision(void);

/* The paths that it was loaded from, as its folder has them now. The caller frees each and the list, which ends with
 * NULL. */
char **library_list_paths(void);

/* For a song on the server's own disk. */
library_source library_source_of(const char *path);

int library_count(void);

/* The first is what a new session plays. */
const imported_song *library_at(int index);

/* Each returns NULL if there is none. The first two also find songs that are no longer listed. */
const imported_song *library_find(const hash *id);
const song *library_find_song(const hash *id);
const song *library_find_by_name(const char *title_or_id, failure *why);
const song *library_find_latest(const char *title_or_id, failure *why); /* of several with that title, the last */
library_entry *library_find_entry(const hash *id);
library_entry *library_find_key(const hash *key);

/* How to import the source. They point into its record. */
import_options library_options(const library_source *source);

/* Lists the song in the place of the one with its key, or else last. Takes over both. */
void library_put(library_source source, imported_song imported);

/* Takes a song off the list. It must not be the only one. */
void library_retire(library_entry *entry);

/* Frees the unlisted songs that nothing has used for a while. Call it now and then. */
void library_tick(void);

void library_free_source(library_source *source);

/* Edits that no longer fit the files are passed over, which is noted among the guesses. They are kept, so that the
 * host can mend them. Blocks; any thread. */
bool library_import(const char *path, import_options options, imported_song *imported, failure *why);

/* Of a song in a timeline. Unlike its id, this outlasts an edit. */
const hash *library_key_of(const song *packed);
