#include <mpg123.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "song/importer/decoder.h"

typedef struct {
    mpg123_handle *handle;
    int channels;
} mp3_file;

static void close_file(void *state) {
    mp3_file *file = state;
    mpg123_delete(file->handle);
    free(file);
}

static int read_file(void *state, float *samples, int count, failure *why) {
    const mp3_file *file = state;
    const size_t frame_size = file->channels * sizeof *samples;
    size_t size = 0;
    const int status = mpg123_read(file->handle, samples, count * frame_size, &size);
    if (status == MPG123_OK || status == MPG123_DONE) return (int)(size / frame_size);
    failure_set(why, "%s",
                status == MPG123_NEW_FORMAT ? "its rate or channels change midway" : mpg123_strerror(file->handle));
    return -1;
}

static bool read_header(mp3_file *file, int descriptor, audio_format *format, failure *why) {
    long rate = 0, encoder_delay = -1;
    mpg123_param(file->handle, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS, 0);
    if (mpg123_open_fd(file->handle, descriptor) != MPG123_OK ||
        mpg123_getformat(file->handle, &rate, &file->channels, NULL) != MPG123_OK)
        return FAIL(why, "no MP3 frames were found");
    mpg123_getstate(file->handle, MPG123_ENC_DELAY, &encoder_delay, NULL);
    const bool guessed = encoder_delay < 0;
    /* Without that record, the length is only an estimate until every packet has been counted. */
    if (guessed && mpg123_scan(file->handle) != MPG123_OK) return FAIL(why, "%s", mpg123_strerror(file->handle));
    *format = (audio_format){.rate = (int)rate,
                             .channels = file->channels,
                             .stated_frames = mpg123_length(file->handle),
                             .edges_guessed = guessed};
    mpg123_id3v1 *old = NULL;
    mpg123_id3v2 *tags = NULL;
    mpg123_id3(file->handle, &old, &tags);
    if (tags && tags->title) {
        decoder_copy_tag(format->hints.title, tags->title->p);
        decoder_copy_tag(format->hints.artist, tags->artist ? tags->artist->p : NULL);
    } else if (old) {
        char field[sizeof old->title + 1] = "";
        decoder_copy_tag(format->hints.title, memcpy(field, old->title, sizeof old->title));
        decoder_copy_tag(format->hints.artist, memcpy(field, old->artist, sizeof old->artist));
    }
    return true;
}

static bool seek_file(void *state, int64_t frame) {
    return mpg123_seek(((const mp3_file *)state)->handle, frame, SEEK_SET) == frame;
}

static void *open_file(int descriptor, audio_format *format, failure *why) {
    mp3_file *file = memory_new(1, sizeof *file);
    file->handle = memory_checked(mpg123_new(NULL, NULL));
    if (read_header(file, descriptor, format, why)) return file;
    close_file(file);
    return NULL;
}

const decoder decoder_mpg123 = {open_file, read_file, seek_file, close_file};
