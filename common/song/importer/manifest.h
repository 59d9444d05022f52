/* Writes the packed form of song.json, which song_parse() reads. */
#pragma once

#include "os/files.h"
#include "song/song.h"

/* The caller frees the bytes. */
blob manifest_write(const song *packed);
