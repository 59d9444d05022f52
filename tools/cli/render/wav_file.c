#include "tools/cli/render/wav_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/rate.h"
#include "os/memory.h"
#include "os/text.h"

static const int64_t MOST_WAV_BYTES = UINT32_MAX - 1000; /* with room for the header */

/* Escapes, as a URL would, what would hide the file or put it in another folder. */
static char *path_of(const char *folder, const char *name) {
    char *escaped = memory_new(3 * strlen(name) + 1, 1), *end = escaped;
    for (const char *at = name; *at; at++)
        if (*at == '/' || *at == '%' || (*at == '.' && at == name))
            end += snprintf(end, sizeof "%00", "%%%02X", (unsigned char)*at);
        else
            *end++ = *at;
    char *path = text_format("%s/%s.wav", folder, escaped);
    free(escaped);
    return path;
}

bool wav_file_open(wav_file *self, const char *folder, const char *name, int channels, int64_t frames, failure *why) {
    const int kind = frames * channels * (int)sizeof(int16_t) <= MOST_WAV_BYTES ? SF_FORMAT_WAV : SF_FORMAT_RF64;
    self->path = path_of(folder, name);
    self->file = sf_open(self->path, SFM_WRITE,
                         &(SF_INFO){.samplerate = SONG_RATE, .channels = channels, .format = kind | SF_FORMAT_PCM_16});
    return self->file || FAIL(why, "%s: %s", self->path, sf_strerror(NULL));
}

/* libsndfile converts one sample at a time, which takes longer than the mixing. */
void wav_file_convert(const float *restrict samples, int16_t *restrict converted, int count) {
    for (int i = 0; i < count; i++) converted[i] = (int16_t)(samples[i] * INT16_MAX + copysignf(0.5F, samples[i]));
}

void wav_file_merge(const int16_t *restrict samples, int16_t *restrict sum, int count) {
    for (int i = 0; i < count; i++) sum[i] = (int16_t)(sum[i] + samples[i]);
}

bool wav_file_write(wav_file *self, const int16_t *samples, int64_t frames, failure *why) {
    return sf_writef_short(self->file, samples, frames) == frames ||
           FAIL(why, "%s: %s", self->path, sf_strerror(self->file));
}

bool wav_file_close(wav_file *self, failure *why) {
    const bool ok =
        !self->file || sf_close(self->file) == 0 || FAIL(why, "%s: cannot be written to its end", self->path);
    free(self->path);
    *self = (wav_file){0};
    return ok;
}
