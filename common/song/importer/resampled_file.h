/* A track at SONG_RATE, with its first frame exactly where it was. */
#pragma once

#include "song/importer/track.h"

typedef struct resampled_file resampled_file;

/* From a frame at SONG_RATE, which is before the track's end; before its start there is silence. The track must
 * outlive the file. NULL on failure. */
resampled_file *resampled_file_open(const track *source, int64_t first_frame, failure *why);

/* Reads exactly `count` frames. Past its end, the audio carries on as predicted for 10 ms, then fades to silence. */
bool resampled_file_read(resampled_file *file, stereo *frames, int count, failure *why);

/* Accepts NULL. */
void resampled_file_close(resampled_file *file);
