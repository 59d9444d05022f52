/* Headers can be wrong, so nothing is decided until every file has been read to its end. */
#include <math.h>
#include <stdlib.h>

#include "os/memory.h"
#include "song/importer/audio_file.h"
#include "song/importer/draft.h"
#include "song/importer/parallel.h"

enum {
    BLOCK_FRAMES = 4096,
    ROUNDING_FRAMES = SONG_RATE / 1000,
    MP3_PADDING_FRAMES = 2 * 1152, /* an encoder fills its last packet and adds another */
};

/* -78 dB: just above the dither of a 16-bit file. */
static const float AUDIBLE_SAMPLE = 1.0f / 8192;

typedef struct {
    draft *work;
    audio_format *formats; /* one for each stem */
} survey;

static double at_song_rate(int64_t frames, const audio_format *format) {
    return round((double)frames * SONG_RATE / format->rate);
}

static bool read_header(void *context, int index, failure *why) {
    const survey *job = context;
    const char *path = job->work->stems[index].path;
    if (!path) return true;
    audio_file *file = audio_file_open(path, &job->formats[index], why);
    const bool ok = file != NULL;
    audio_file_close(file);
    return ok;
}

static bool check_stated_length(const survey *job, failure *why) {
    const song_shape *shape = &job->work->packed->shape;
    double total = 0;
    for (int arrangement = 0; arrangement < shape->arrangement_count; arrangement++) {
        const audio_format *formats = &job->formats[arrangement * shape->layer_count];
        double longest = 0;
        for (int i = 0; i < shape->layer_count; i++)
            if (formats[i].rate) longest = fmax(longest, at_song_rate(formats[i].stated_frames, &formats[i]));
        total += longest;
    }
    return draft_check_length(job->work, total, why);
}

static bool measure(const survey *job, int index, audio_file *file, failure *why) {
    draft_stem *stem = &job->work->stems[index];
    const audio_format *format = &job->formats[index];
    stereo block[BLOCK_FRAMES];
    int64_t frames = 0, audible_frames = 0;
    bool channels_differ = false;
    for (int count = BLOCK_FRAMES; count == BLOCK_FRAMES; frames += count) {
        count = audio_file_read(file, block, BLOCK_FRAMES, why);
        if (count < 0 || !draft_check_length(job->work, at_song_rate(frames, format), why)) return false;
        for (int i = 0; i < count; i++) {
            const float left = block[i].channel[0], right = block[i].channel[1];
            channels_differ |= left != right;
            if (fabsf(left) > AUDIBLE_SAMPLE || fabsf(right) > AUDIBLE_SAMPLE) audible_frames = frames + i + 1;
        }
    }
    stem->frames = (int64_t)at_song_rate(frames, format);
    stem->audible_frames = (int64_t)at_song_rate(audible_frames, format);
    stem->slack_frames = format->edges_guessed ? (int)at_song_rate(MP3_PADDING_FRAMES, format) : ROUNDING_FRAMES;
    job->work->packed->stems[index].channels = channels_differ ? 2 : 1;
    return frames || FAIL(why, "%s: holds no audio", stem->path);
}

static bool read_through(void *context, int index, failure *why) {
    const survey *job = context;
    const char *path = job->work->stems[index].path;
    job->work->packed->stems[index].channels = 1;
    if (!path) return true;
    audio_file *file = audio_file_open(path, &job->formats[index], why);
    const bool ok = file && measure(job, index, file, why);
    audio_file_close(file);
    return ok;
}

bool draft_survey(draft *work, failure *why) {
    const int count = draft_stem_count(work);
    survey job = {work, memory_new(count, sizeof *job.formats)};
    const bool ok = parallel_run(count, read_header, &job, why) && check_stated_length(&job, why) &&
                    parallel_run(count, read_through, &job, why);
    for (int i = 0; i < count; i++)
        if (job.formats[i].edges_guessed)
            draft_guess(work, "%s does not record its encoder's delay, so the usual one is removed",
                        work->stems[i].file);
    free(job.formats);
    return ok;
}
