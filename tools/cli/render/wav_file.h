/* A speaker's file: 16 bits at SONG_RATE, as WAV, or as RF64 if that could not hold it. */
#pragma once

#include <sndfile.h>
#include <stdint.h>

#include "os/failure.h"

/* Zero is closed. */
typedef struct {
    char *path;
    SNDFILE *file;
} wav_file;

/* Starts NAME.wav in the folder. Close it even after a failure. */
bool wav_file_open(wav_file *self, const char *folder, const char *name, int channels, int64_t frames, failure *why);

/* The samples must be within full scale. */
void wav_file_convert(const float *restrict samples, int16_t *restrict converted, int count);

/* Of each two samples, one must be 0. */
void wav_file_merge(const int16_t *restrict samples, int16_t *restrict sum, int count);

bool wav_file_write(wav_file *self, const int16_t *samples, int64_t frames, failure *why);

bool wav_file_close(wav_file *self, failure *why);
