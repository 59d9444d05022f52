/* The songs on offer. One that is replaced or removed stays, unlisted, while a timeline may point into it or a speaker
 * may be fetching it. Rooms' own songs are in no list here, but what takes an id or a key, and gives no entry, finds
 * them too: only their room is told those. */
#pragma once

#include "song/import.h"

typedef struct {
    hash key; /* stays the same through edits, new versions and moves, unlike the song's id */
    char *path;
    json_t *record; /* see song_store.h */
} library_source;

typedef struct {
    library_source source;
    imported_song imported;
    int readers;               /* jobs off the loop, each with a copy of what `imported` was when it began */
    imported_song *superseded; /* what later imports have taken out of `imported`, kept for those jobs */
    int superseded_count;
    double unlisted_s; /* when it was last known to be in use, once it is no longer listed; or 0 */
} library_entry;

/* Rises whenever a song is listed, taken off or freed. */
int library_revision(void);

int library_count(void);
const imported_song *library_at(int index);
int library_most_layers(void);

/* With the unlisted ones. Each may hold a descriptor. */
int library_entry_count(void);

/* Each returns NULL if there is none. The first two also find songs that are no longer listed. */
const imported_song *library_find(const hash *id);
const song *library_find_song(const hash *id);
const song *library_find_by_name(const char *title_or_id, const char *room, failure *why); /* its own first, or NULL */
const song *library_find_latest(const char *title_or_id, failure *why); /* of several, the last to arrive */
const song *library_find_latest_version(const hash *key);               /* the first, if the source holds several */
library_entry *library_find_entry(const hash *id);
library_entry *library_find_key(const hash *key);

/* The cue bank with this id, of a song that is listed or not; or NULL. */
const imported_song *library_find_cues(const hash *bank_id);

/* Of a song in a timeline. */
const hash *library_key_of(const song *packed);

bool library_is_upload(const library_source *source);

/* Lists the song in the place of the one with its key, or else last, and takes off any that were files of it. Takes
 * over both. */
void library_put(library_source source, imported_song imported);

/* For a source that holds several songs: takes it off, and those of its songs whose files are not among `members`. */
void library_keep_members(const library_source *whole, const json_t *members);

void library_retire(library_entry *entry);

/* Frees the unlisted songs that nothing has used for a while. Call it now and then. */
void library_tick(bool (*is_in_use)(const song *packed), double now_s);

void library_free_source(library_source *source);
void library_free(void);
