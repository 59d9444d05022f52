/* What audio_file needs from a decoding library. Failures give only the cause. */
#pragma once

#include "song/importer/audio_file.h"

typedef struct {
    /* NULL on failure. The descriptor stays the caller's. */
    void *(*open)(int descriptor, audio_format *format, failure *why);
    /* Interleaved frames with the file's own channels: as audio_file_read_channels(). */
    int (*read)(void *state, float *samples, int count, failure *why);
    bool (*seek)(void *state, int64_t frame);
    void (*close)(void *state);
} decoder;

/* `text` may be NULL, too long, or not UTF-8. */
void decoder_copy_tag(char tag[AUDIO_FILE_TAG_BYTES], const char *text);

extern const decoder decoder_sndfile;

/* Vorbis and Opus. */
extern const decoder decoder_ogg;
bool decoder_ogg_accepts(int descriptor);

/* libsndfile reads MP3 too, but stops at an estimated length, does not tell whether it removed the encoder's delay,
 * and lets mpg123 print. */
extern const decoder decoder_mpg123;
