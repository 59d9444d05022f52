/* The steps of bringing one source into the library, for the start and for jobs alike. */
#pragma once

#include "server/library/library.h"

typedef struct {
    library_source source;
    import_options options;
    imported_song imported;
    failure why;
} song_import;

/* On the loop. Takes over `source`. Only edits that differ from `earlier_edits` must fit; with NULL none need. */
song_import song_import_begin(library_source source, json_t *earlier_edits);

/* Blocks; any thread. If it fails with IMPORT_SEVERAL_SONGS, they are in `options.songs`. */
bool song_import_run(song_import *self);

/* Writes the record. Blocks; any thread. */
bool song_import_store(song_import *self);

/* On the loop. Puts the song in the library if `lists`, and frees all else. */
void song_import_end(song_import *self, bool lists);
