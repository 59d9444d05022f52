/* A song's picture. A packed song and a cache entry both have it as the file COVER_FILE. */
#pragma once

#include "os/files.h"

#define COVER_FILE "cover"

enum { COVER_MAX_MB = 2 };

/* Whether a file of that name is the cover of the songs beside it. */
bool cover_has_name(const char *name);

/* The media type of a JPEG or a PNG, by its first bytes; or NULL. */
const char *cover_type(blob picture);

/* No bytes unless it is such a picture, within the limit, and no link: a server gives it to anybody. */
blob cover_read(const char *path);

/* Makes the picture the folder's cover, or removes that if there is none. `path` may be NULL. */
bool cover_copy(const char *path, const char *folder, failure *why);
