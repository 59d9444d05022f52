/* Writes the packed form of song.json, which song_parse() reads. */
#pragma once

#include <jansson.h>

#include "os/files.h"
#include "song/song.h"

/* The caller frees the bytes. */
blob manifest_write(const song *packed);

/* The same text, from its JSON. */
blob manifest_format(const json_t *root);

/* The song's "order" and "scatter" as they are written, or NULL where it has none. */
json_t *manifest_order(const song *packed);
json_t *manifest_scatter(const song *packed);
