/* State files that hold one JSON object with a format version. See os/state_file.h. */
#pragma once

#include <jansson.h>

#include "os/failure.h"

/* Whether the object's "version" is from 1 to `newest`. A later one fails with STATE_FILE_NEWER. */
bool saved_check_version(const json_t *root, int newest, failure *why);

/* Reads a small file that must have a hash at `hash_key`, unless that is NULL. Blocks. `root` is the caller's to
 * release, and is NULL if there was nothing to read, which is no failure. */
bool saved_read(const char *path, int version, const char *hash_key, json_t **root, failure *why);
