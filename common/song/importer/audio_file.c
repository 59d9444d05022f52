#include "song/importer/audio_file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/memory.h"
#include "song/importer/decoder.h"
#include "song/importer/names.h"

enum { MIN_RATE = 1000, MAX_RATE = 768000 };

struct audio_file {
    const char *label;
    int descriptor;
    const decoder *library;
    void *state;
    audio_format format;
    int64_t position;
};

bool audio_file_has_suffix(const char *name) {
    return names_has_suffix(name,
                            " wav wave bwf w64 rf64 aif aiff aifc caf flac ogg oga opus mp3" AUDIO_FILE_MP4_SUFFIXES);
}

/* Files are often named for what they were converted from. */
static bool has_mark(int descriptor, off_t offset, const char *mark) {
    char found[4];
    return pread(descriptor, found, sizeof found, offset) == sizeof found && memcmp(found, mark, sizeof found) == 0;
}

const char *audio_file_ffmpeg_format(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const bool is_mp4 = has_mark(descriptor, 4, "ftyp") || names_has_suffix(path, AUDIO_FILE_MP4_SUFFIXES);
    const char *format = has_mark(descriptor, 0, "caff") ? "caf" : is_mp4 ? "mov" : NULL;
    if (descriptor >= 0) close(descriptor);
    return format;
}

static const decoder *choose_decoder(int descriptor, const char *path) {
    enum { WAV_CODEC_AT = 20 };
    if (decoder_ogg_accepts(descriptor)) return &decoder_ogg;
    if (has_mark(descriptor, 0, "RIFF"))
        return has_mark(descriptor, WAV_CODEC_AT, "\x55\0\1\0") || has_mark(descriptor, WAV_CODEC_AT, "\x55\0\2\0")
                   ? &decoder_mpg123
                   : &decoder_sndfile;
    const bool is_other =
        has_mark(descriptor, 0, "fLaC") || has_mark(descriptor, 0, "FORM") || has_mark(descriptor, 4, "ftyp");
    return !is_other && names_has_suffix(path, " mp3 ") ? &decoder_mpg123 : &decoder_sndfile;
}

void decoder_copy_tag(char tag[AUDIO_FILE_TAG_BYTES], const char *text) {
    char *tidy = names_tidy(text ? text : "");
    const char *start = tidy + strspn(tidy, " ");
    int size = (int)strnlen(start, AUDIO_FILE_TAG_BYTES - 1);
    while ((start[size] & 0xc0) == 0x80) size--;
    while (size && start[size - 1] == ' ') size--;
    snprintf(tag, AUDIO_FILE_TAG_BYTES, "%.*s", size, start);
    free(tidy);
}

static bool start_decoder(audio_file *file, failure *why) {
    if (file->descriptor < 0) return FAIL(why, "%s", strerror(errno));
    if (pread(file->descriptor, &(char){0}, 1, 0) == 0) return FAIL(why, "the file is empty");
    file->state = file->library->open(file->descriptor, &file->format, why);
    if (!file->state) return FAIL(why, "cannot be read as audio: %s", why->text);
    if (file->format.rate < MIN_RATE || file->format.rate > MAX_RATE)
        return FAIL(why, "its rate of %d Hz is not from %d to %d", file->format.rate, MIN_RATE, MAX_RATE);
    return true;
}

audio_file *audio_file_open(const char *path, const char *label, audio_format *format, failure *why) {
    audio_file *file = memory_new(1, sizeof *file);
    file->label = label;
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    file->library = choose_decoder(file->descriptor, path);
    if (start_decoder(file, why)) {
        *format = file->format;
        return file;
    }
    failure_set(why, "%s: %s", label, why->text);
    audio_file_close(file);
    return NULL;
}

static bool read_checked(audio_file *file, float *samples, int *count, failure *why) {
    const int wanted = *count;
    *count = file->library->read(file->state, samples, wanted, why);
    if (*count < 0) return false;
    int wild = 0;
    for (int i = 0; i < *count * file->format.channels; i++) wild |= !(fabsf(samples[i]) <= AUDIO_FILE_MAX_SAMPLE);
    if (wild) return FAIL(why, "it has a sample that is not a number, or is far above full scale");
    file->position += *count;
    if (*count < wanted && file->position < file->format.stated_frames)
        return FAIL(why, "its header gives a length of %.2f s", (double)file->format.stated_frames / file->format.rate);
    return true;
}

static bool refuse_damage(const audio_file *file, failure *why) {
    return FAIL(why, "%s: damaged or cut off near %.2f s: %s", file->label, (double)file->position / file->format.rate,
                why->text);
}

int audio_file_read_channels(audio_file *file, float *samples, int count, failure *why) {
    return read_checked(file, samples, &count, why) || refuse_damage(file, why) ? count : -1;
}

bool audio_file_seek(audio_file *file, int64_t frame, failure *why) {
    file->position = frame;
    return file->library->seek(file->state, frame) || FAIL(why, "its audio cannot be found") ||
           refuse_damage(file, why);
}

int audio_file_read(audio_file *file, stereo *frames, int count, failure *why) {
    float *samples = (float *)frames;
    if (file->format.channels > STEREO_CHANNELS) {
        failure_set(why, "%s: changed while it was being read", file->label);
        return -1;
    }
    count = audio_file_read_channels(file, samples, count, why);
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
