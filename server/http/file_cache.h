/* The manifests and segments that were last asked for, in memory. All who download one share a copy, so a crowd costs
 * one read and one hash, and those who never read their answers cost little. */
#pragma once

#include "os/hash.h"
#include "server/http/http.h"

typedef struct cached_file cached_file;

/* Sends the file, at once or when it has been filled. Returns NULL, unless the file is new: then the caller must fill
 * it. A manifest's `name` is its song's. */
cached_file *file_cache_send(http_request *request, const hash *song_id, const hash *name);

/* Takes over `content`, which has no bytes if there is no such file. */
void file_cache_fill(cached_file *self, const char *type, blob content);
