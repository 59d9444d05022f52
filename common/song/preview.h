/* A packed song as a picture and as sound, for the host alone. These decode, so keep them off the loop. */
#pragma once

#include "core/music/seats.h"
#include "song/import.h"

enum { PREVIEW_MAX_SECONDS = 20 };

/* For each arrangement, a list of the layer's peaks from 0 to 1 over equal stretches of a pass. NULL on failure. */
json_t *preview_waveform(const imported_song *imported, int layer, failure *why);

/* A stereo WAV file of what the seat plays, through the mixer that speakers use, while the arrangement repeats.
 * It lasts two passes, or PREVIEW_MAX_SECONDS if that is less. The caller frees the bytes. */
bool preview_audition(const imported_song *imported, layer_set layers, int arrangement, int64_t from_frame, blob *wav,
                      failure *why);
