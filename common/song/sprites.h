/* Puts cues in the place of a race's sprites. A server says which at songs/SONG/sprites, as an object with a key for
 * each sprite: {"bank": ID, "cue": INDEX}. That and the banks' files are untrusted. common/web/effects.js does the
 * same. */
#pragma once

#include "core/dsp/sound_bank.h"
#include "song/song.h"

#define SPRITES_FILE "sprites"

enum { SPRITES_MAX_LIST_BYTES = 4096 };

/* Asks for one file after another. One thread at a time. */
typedef struct sprite_loader sprite_loader;

/* Starts from a copy of `effects`. NULL on failure. */
sprite_loader *sprites_begin(const sound_bank *effects, const char *list, size_t size, failure *why);

/* The next file that it needs, below a server's root, for the caller to free; or NULL once it has them all. */
char *sprites_wanted_path(const sprite_loader *self);

/* Reads or decodes that file, which takes some milliseconds. */
bool sprites_take(sprite_loader *self, const char *bytes, size_t size, failure *why);

/* Frees the loader. Returns the new bank for the caller to free, or NULL if a file is still wanted. */
sound_bank *sprites_end(sprite_loader *self);
