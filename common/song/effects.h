/* Reads the sound effects, whose files are untrusted. A server offers the index at effects/effects.json beside a
 * session's page, and the audio at effects/NAME.opus, where NAME is the index's `audio`. */
#pragma once

#include "core/dsp/sound_bank.h"
#include "os/failure.h"
#include "os/hash.h"

#define EFFECTS_INDEX_FILE "effects.json"
#define EFFECTS_AUDIO_SUFFIX ".opus"

enum { EFFECTS_FORMAT_VERSION = 1, EFFECTS_MAX_INDEX_BYTES = 16 << 10, EFFECTS_MAX_AUDIO_BYTES = 2 << 20 };

typedef struct {
    hash audio;
    int frames;
    sound_region regions[SOUND_COUNT];
} effects_index;

bool effects_parse_index(const char *bytes, size_t size, effects_index *index, failure *why);

/* Checks that the bytes are the audio that the index describes, and decodes them. The caller frees the result, which
 * is NULL on failure. Any thread; takes some tens of milliseconds. */
sound_bank *effects_decode(const effects_index *index, const void *bytes, size_t size, failure *why);
