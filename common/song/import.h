/* Turns what a user points at into a packed song. */
#pragma once

#include "os/files.h"
#include "song/song.h"

typedef struct {
    song *packed;
    blob manifest;        /* the bytes that `packed` was parsed from */
    char *segment_folder; /* holds NAME.opus for each segment */
} imported_song;

/* Opens a packed song where it is, or encodes plain audio into the cache unless it is there already.
 * Logs each guess and each skipped file. Blocks, and uses every core; any thread may call it. */
bool import_song(const char *path, imported_song *imported, failure *why);

void import_free(imported_song *imported);
