/* The songs on offer. They stay until the server stops, so timelines may point into them. */
#pragma once

#include "song/import.h"

/* Imports the songs, or the bundled one if there are none at all, and those in `folder`, which may be NULL.
 * A bad song in the folder is logged and left out. Blocks. */
bool library_load(char **paths, int count, const char *folder, failure *why);

void library_free(void);

int library_count(void);

/* The first is what a new session plays. */
const imported_song *library_at(int index);

/* Each returns NULL if there is none. */
const imported_song *library_find(const hash *id);
const song *library_find_song(const hash *id);
const song *library_find_by_name(const char *title_or_id, failure *why);
