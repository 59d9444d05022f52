/* Where songs are found when the command line does not name them. */
#pragma once

#include <stdbool.h>

/* For the caller to free. */
char *song_paths_bundled(void);

/* Visits the path of each song in a library's folder, in order. False, with errno set, if it cannot be read. */
bool song_paths_in_library(const char *folder, void (*visit)(const char *path, void *context), void *context);
