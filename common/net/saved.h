/* Small state files: one JSON object with a format version. */
#pragma once

#include <jansson.h>

#include "os/failure.h"

/* Blocks. A missing file is no failure. `root` is the caller's to release, and NULL unless the file was read. */
bool saved_read(const char *path, int version, json_t **root, failure *why);
