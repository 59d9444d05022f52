/* The resampler's filter reaches past both ends of the file. Silence there would make it ring, and a seamless loop
 * would click, so it is given a predicted margin instead. */
#include "song/importer/resampled_file.h"

#include <soxr.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "core/music/song_shape.h"
#include "os/memory.h"
#include "song/importer/predict.h"

enum { MIN_MARGIN_FRAMES = 512, MARGINS_PER_SECOND = 50, BLOCK_FRAMES = 4096 };

/* After a seek, an Opus decoder takes this long to give what it would have without one. */
enum { SETTLING_FRAMES = SONG_RATE / 3 };

struct resampled_file {
    audio_file *source;
    soxr_t resampler;  /* NULL at SONG_RATE */
    int margin_frames; /* at the source's rate, as is everything below */
    stereo *buffer;
    stereo *block;      /* inside the buffer, after the frames that came before it */
    stereo *next, *end; /* what the resampler has yet to take */
    int known_frames;   /* real ones before `end`, as far as a predictor needs */
    bool ended;
    int64_t silent_frames; /* at SONG_RATE, still to come before the track starts */
};

static bool read_block(resampled_file *file, failure *why) {
    memmove(file->block - PREDICT_HISTORY, file->end - PREDICT_HISTORY, PREDICT_HISTORY * sizeof(stereo));
    file->next = file->block;
    file->end = file->block + BLOCK_FRAMES;
    if (file->ended) {
        memset(file->block, 0, BLOCK_FRAMES * sizeof(stereo));
        return true;
    }
    const int count = audio_file_read(file->source, file->block, BLOCK_FRAMES, why);
    if (count < 0) return false;
    file->known_frames = MIN(file->known_frames + count, PREDICT_HISTORY);
    file->ended = count < BLOCK_FRAMES;
    if (file->ended) {
        predict_extend(file->block + count, file->known_frames, PREDICT_FORWARD, file->margin_frames);
        file->end = file->block + count + file->margin_frames;
    }
    return true;
}

bool resampled_file_read(resampled_file *file, stereo *frames, int count, failure *why) {
    const int silent = (int)MIN(count, file->silent_frames);
    memset(frames, 0, silent * sizeof *frames);
    file->silent_frames -= silent;
    for (size_t done = silent; done < (size_t)count;) {
        if (file->next == file->end && !read_block(file, why)) return false;
        size_t taken = MIN((size_t)(file->end - file->next), count - done), made = taken;
        soxr_error_t error = NULL;
        if (file->resampler)
            error = soxr_process(file->resampler, file->next, file->end - file->next, &taken, frames + done,
                                 count - done, &made);
        else
            memcpy(frames + done, file->next, taken * sizeof *frames);
        if (error) return FAIL(why, "resampling failed: %s", error);
        file->next += taken;
        done += made;
    }
    return true;
}

/* The fewest frames, from `at_least` up, that are also a whole number of frames at SONG_RATE. */
static int whole_in_both_rates(int at_least, int rate) {
    int frames = at_least;
    while ((int64_t)frames * SONG_RATE % rate) frames++;
    return frames;
}

static bool pass_over(resampled_file *file, int64_t count, failure *why) {
    stereo unwanted[BLOCK_FRAMES];
    for (; count > 0; count -= BLOCK_FRAMES)
        if (!resampled_file_read(file, unwanted, (int)MIN(count, BLOCK_FRAMES), why)) return false;
    return true;
}

/* Starts well before `first_frame`, on a frame that both rates have, so that every reader gives the same audio. */
static bool start(resampled_file *file, const track *source, int64_t first_frame, failure *why) {
    const int rate = source->format.rate, step = whole_in_both_rates(1, rate);
    const int64_t skipped = MAX(first_frame - SETTLING_FRAMES, 0) * rate / SONG_RATE / step * step;
    if (source->origin + skipped && !audio_file_seek(file->source, source->origin + skipped, why)) return false;

    file->margin_frames = MAX(MIN_MARGIN_FRAMES, rate / MARGINS_PER_SECOND);
    const int run_up_frames = whole_in_both_rates(file->margin_frames, rate);
    const int room_before = MAX(run_up_frames, PREDICT_HISTORY);
    file->buffer = memory_new(room_before + BLOCK_FRAMES + file->margin_frames, sizeof(stereo));
    file->block = file->end = file->buffer + room_before;
    if (rate != SONG_RATE)
        file->resampler = memory_checked(soxr_create(rate, SONG_RATE, STEREO_CHANNELS, NULL, NULL, NULL, NULL));
    if (!read_block(file, why)) return false;
    if (file->resampler) predict_extend(file->block - 1, file->known_frames, PREDICT_BACKWARD, file->margin_frames);
    file->next = file->block - run_up_frames;
    if (!pass_over(file, (run_up_frames - skipped) * SONG_RATE / rate + MAX(first_frame, 0), why)) return false;
    file->silent_frames = MAX(-first_frame, 0);
    return true;
}

resampled_file *resampled_file_open(const track *source, int64_t first_frame, failure *why) {
    resampled_file *file = memory_new(1, sizeof *file);
    file->source = audio_file_open(source->decoded_path ? source->decoded_path : source->path, source->label,
                                   &(audio_format){0}, why);
    if (file->source && start(file, source, first_frame, why)) return file;
    resampled_file_close(file);
    return NULL;
}

void resampled_file_close(resampled_file *file) {
    if (!file) return;
    audio_file_close(file->source);
    soxr_delete(file->resampler);
    free(file->buffer);
    free(file);
}
