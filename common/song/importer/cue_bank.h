/* Makes a cue bank: a packed song with no tempo and one layer, whose arrangements are cues. */
#pragma once

#include "song/importer/stereo.h"
#include "song/song.h"

/* Gives a cue's audio in order: GUARD_FRAMES that lead into it, the cue itself, and GUARD_FRAMES that follow it. */
typedef struct {
    bool (*read)(void *context, stereo *frames, int count, failure *why);
    void *context;
    int bitrate_kbps; /* 0 for a transparent one */
} cue_source;

/* With no cues yet. For song_free(). */
song *cue_bank_new(void);

/* Adds a cue whose segments are all silent, and returns its index. It must have at least SONG_MIN_FRAMES, and the
 * bank fewer than SONG_MAX_CUES. */
int cue_bank_add(song *bank, const char *name, int64_t frames, int channels);

/* Writes the cue's segments into the folder, and sets their names and the highest sample that they decode to.
 * Threads may encode different cues at once. */
bool cue_bank_encode(song *bank, int cue, cue_source source, const char *segment_folder, double *peak, failure *why);
