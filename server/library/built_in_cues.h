/* The cue bank that every server has: engine, countdown, start, skid, crash, lap, finish and alarm, in that order.
 * The first is a seamless loop. For the loop's thread only. */
#pragma once

#include "song/song.h"

typedef struct {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} built_in_file;

/* Never NULL, and lasts as long as the process. */
const song *built_in_cues(void);

/* Its song.json, or a segment's NAME.opus. NULL if it has no such file. */
const built_in_file *built_in_cues_find_file(const char *name);
