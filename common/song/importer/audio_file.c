#include "song/importer/audio_file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "os/memory.h"
#include "song/importer/decoder.h"

enum { MIN_RATE = 1000, MAX_RATE = 768000 };

struct audio_file {
    const char *path;
    int descriptor;
    const decoder *library;
    void *state;
    audio_format format;
    int64_t position;
};

static bool has_suffix(const char *name, const char *suffix) {
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot + 1, suffix) == 0;
}

bool audio_file_has_suffix(const char *name) {
    static const char *const suffixes[] = {"wav", "wave", "w64", "rf64", "aif",  "aiff", "aifc",
                                           "caf", "flac", "ogg", "oga",  "opus", "mp3"};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++)
        if (has_suffix(name, suffixes[i])) return true;
    return false;
}

static bool start_decoder(audio_file *file, failure *why) {
    if (file->descriptor < 0) return FAIL(why, "%s", strerror(errno));
    if (pread(file->descriptor, &(char){0}, 1, 0) == 0) return FAIL(why, "the file is empty");
    file->state = file->library->open(file->descriptor, &file->format, why);
    if (!file->state) return FAIL(why, "cannot be read as audio: %s", why->text);
    if (file->format.channels > STEREO_CHANNELS)
        return FAIL(why, "has %d channels; export each layer as a mono or stereo file", file->format.channels);
    if (file->format.rate < MIN_RATE || file->format.rate > MAX_RATE)
        return FAIL(why, "its rate of %d Hz is not from %d to %d", file->format.rate, MIN_RATE, MAX_RATE);
    return true;
}

audio_file *audio_file_open(const char *path, audio_format *format, failure *why) {
    audio_file *file = memory_new(1, sizeof *file);
    file->path = path;
    file->library = has_suffix(path, "mp3") ? &decoder_mpg123 : &decoder_sndfile;
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (start_decoder(file, why)) {
        *format = file->format;
        return file;
    }
    failure_set(why, "%s: %s", path, why->text);
    audio_file_close(file);
    return NULL;
}

static bool read_checked(audio_file *file, float *samples, int *count, failure *why) {
    const int wanted = *count;
    *count = file->library->read(file->state, samples, wanted, why);
    if (*count < 0) return false;
    for (int i = 0; i < *count * file->format.channels; i++)
        if (!(fabsf(samples[i]) <= AUDIO_FILE_MAX_SAMPLE))
            return FAIL(why, "a sample is not a number, or is far beyond full scale");
    file->position += *count;
    if (*count < wanted && file->position < file->format.stated_frames)
        return FAIL(why, "its header promises %.2f s", (double)file->format.stated_frames / file->format.rate);
    return true;
}

int audio_file_read(audio_file *file, stereo *frames, int count, failure *why) {
    float *samples = (float *)frames;
    if (!read_checked(file, samples, &count, why)) {
        failure_set(why, "%s: damaged or cut off near %.2f s: %s", file->path,
                    (double)file->position / file->format.rate, why->text);
        return -1;
    }
    if (file->format.channels == 1)
        for (int i = count - 1; i >= 0; i--) frames[i] = (stereo){{samples[i], samples[i]}};
    return count;
}

void audio_file_close(audio_file *file) {
    if (!file) return;
    if (file->state) file->library->close(file->state);
    if (file->descriptor >= 0) close(file->descriptor);
    free(file);
}
