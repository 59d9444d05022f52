/* Opening files with libsndfile from any thread. It keeps the cause of a failure in one variable for the whole process,
 * which every opening overwrites, so threads must not call sf_open() themselves. */
#pragma once

#include <sndfile.h>

#include "os/failure.h"

/* NULL on failure. The descriptor stays the caller's. */
SNDFILE *sndfile_open_to_read(int descriptor, SF_INFO *info, failure *why);

/* NULL on failure. */
SNDFILE *sndfile_open_to_write(const char *path, SF_INFO *info, failure *why);
