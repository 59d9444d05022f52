/* Turns what a user points at into a packed song. */
#pragma once

#include <jansson.h>

#include "os/files.h"
#include "song/song.h"

#define IMPORT_FILE_KINDS "WAV, AIFF, FLAC, Ogg, Opus or MP3"

typedef struct {
    song *packed;
    blob manifest;              /* the bytes that `packed` was parsed from */
    char *segment_folder;       /* holds NAME.opus for each segment */
    json_t *guesses;            /* a list of strings */
    json_t *skipped;            /* a list of objects with "file" and "reason" */
    struct cache_entry *cached; /* keeps the segments in the cache until import_free() */
} imported_song;

/* Opens a packed song where it is, or encodes plain audio into the cache unless it is there already.
 * Logs each guess and each skipped file. Blocks, and uses every core; any thread may call it. */
bool import_song(const char *path, imported_song *imported, failure *why);

/* The same, for a caller that shows the guesses and the skipped files itself. */
bool import_song_quietly(const char *path, imported_song *imported, failure *why);

/* Accepts a zeroed song, which is what a failed import leaves. */
void import_free(imported_song *imported);
