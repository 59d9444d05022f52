/* The manifests and segments that were last asked for, in memory. All who download one share a copy, so a crowd costs
 * one read and one hash, and those who never read their answers cost little. */
#pragma once

#include "os/hash.h"
#include "server/http.h"

typedef struct hot_file hot_file;

/* Sends the file, at once or when it has been filled. Returns NULL, unless the file is new: then the caller must fill
 * it. A manifest's `name` is its song's. */
hot_file *hot_files_send(http_request *request, const hash *song_id, const hash *name);

/* Takes over `content`, which has no bytes if there is no such file. */
void hot_files_fill(hot_file *self, const char *type, blob content);
