/* Reads a user's audio file from start to end, and notices damage. Failures name the file. */
#pragma once

#include <stdint.h>

#include "os/failure.h"
#include "song/importer/stereo.h"

enum { AUDIO_FILE_MAX_SAMPLE = 256 }; /* 48 dB over full scale: only a damaged file goes further */

typedef struct audio_file audio_file;

typedef struct {
    int rate;
    int channels;
    int64_t stated_frames; /* 0 if the header does not say */
    bool edges_guessed;    /* an MP3 that does not record what its encoder added at the start and the end */
} audio_format;

bool audio_file_has_suffix(const char *name);

/* `path` must outlive the file. NULL on failure. */
audio_file *audio_file_open(const char *path, audio_format *format, failure *why);

/* The number of frames read, which is less than `count` only at the end, or -1 on failure. */
int audio_file_read(audio_file *file, stereo *frames, int count, failure *why);

/* Accepts NULL. */
void audio_file_close(audio_file *file);
