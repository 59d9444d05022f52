/* Reads a user's audio file, and notices damage. Failures name the file by its label. */
#pragma once

#include <stdint.h>

#include "os/failure.h"
#include "song/importer/stereo.h"

enum { AUDIO_FILE_TAG_BYTES = 120 };
enum { AUDIO_FILE_MAX_SAMPLE = 256 }; /* 48 dB over full scale: only a damaged file goes further */

#define AUDIO_FILE_MP4_SUFFIXES " mp4 m4a m4p "

typedef struct audio_file audio_file;

/* What a file says of its music; 0 where it says nothing. */
typedef struct {
    double chunk_bpm, tag_bpm;
    int beats_per_bar, beat_unit;
    int64_t loop_start, loop_end; /* frames; the end is the first after the loop */
    char title[AUDIO_FILE_TAG_BYTES], artist[AUDIO_FILE_TAG_BYTES];
} audio_hints;

typedef struct {
    int rate;
    int channels;
    int64_t stated_frames; /* 0 if the header does not say */
    bool edges_guessed;    /* an MP3 that does not record what its encoder added at the start and the end */
    bool is_slow_to_decode;
    audio_hints hints;
} audio_format;

bool audio_file_has_suffix(const char *name);

/* ffmpeg's name for the file's container, if it is one that may need ffmpeg; or NULL. */
const char *audio_file_ffmpeg_format(const char *path);

/* `label` must outlive the file. NULL on failure. */
audio_file *audio_file_open(const char *path, const char *label, audio_format *format, failure *why);

/* Interleaved frames with the file's own channels. Returns how many, which is less than `count` only at the end,
 * or -1 on failure. */
int audio_file_read_channels(audio_file *file, float *samples, int count, failure *why);

/* The same, for a mono or stereo file. */
int audio_file_read(audio_file *file, stereo *frames, int count, failure *why);

/* To a frame within the file. */
bool audio_file_seek(audio_file *file, int64_t frame, failure *why);

/* Accepts NULL. */
void audio_file_close(audio_file *file);
