/* The songs that a render may play: those that a server would hold if it were given the same paths. */
#pragma once

#include "exhibit/config.h"
#include "song/import.h"

extern const config_songs RENDER_SONGS;

/* Imports the paths, or the bundled song if there are none, and then all in `folder`, which may be NULL. A bad song in
 * the folder is logged and left out. Logs why it fails. */
bool render_library_open(char **paths, int count, const char *folder);

/* Imports a source that must hold one song. */
bool render_library_open_one(const char *path, failure *why);

/* The song or the cue bank whose shape has this id. It must be there. */
const imported_song *render_library_find(uint64_t id);

void render_library_close(void);
