#include <stdlib.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/sndfile_open.h"
#include "song/importer/split.h"

enum { BLOCK_FRAMES = 16384 };

char *split_piece_path(const char *base, int index) { return text_format("%s-%d.wav", base, index); }

static bool refuse_write(const track *whole, const char *cause, failure *why) {
    return FAIL(why, "%s: its channels cannot be written into the cache: %s", whole->label, cause);
}

static bool deal_out(draft *work, const track *whole, audio_file *file, SNDFILE *const pieces[], failure *why) {
    const int channels = whole->format.channels;
    float *frames = memory_new((size_t)BLOCK_FRAMES * (channels + 1), sizeof *frames);
    float *plane = frames + BLOCK_FRAMES * channels;
    bool ok = true;
    for (int count = BLOCK_FRAMES; ok && count == BLOCK_FRAMES;) {
        count = audio_file_read_channels(file, frames, BLOCK_FRAMES, why);
        ok =
            count >= 0 && progress_add(&work->meter, count / ((double)whole->format.stated_frames + BLOCK_FRAMES), why);
        for (int channel = 0; ok && channel < channels; channel++) {
            for (int i = 0; i < count; i++) plane[i] = frames[i * channels + channel];
            ok = sf_writef_float(pieces[channel], plane, count) == count ||
                 refuse_write(whole, sf_strerror(pieces[channel]), why);
        }
    }
    free(frames);
    return ok;
}

bool split_channels(draft *work, const track *whole, const char *base, split_pieces *pieces, failure *why) {
    audio_format format = whole->format;
    if (format.channels > SONG_MAX_LAYERS)
        return FAIL(why, "%s: has %d channels; the limit is %d", whole->label, format.channels, SONG_MAX_LAYERS);
    if (!draft_check_length(work, (double)format.stated_frames * SONG_RATE / format.rate, why)) return false;
    audio_file *file = audio_file_open(whole->path, whole->label, &format, why);
    SNDFILE *written[SONG_MAX_LAYERS] = {0};
    bool ok = file != NULL;
    for (; ok && pieces->count < whole->format.channels; pieces->count++) {
        char *path = split_piece_path(base, pieces->count);
        SF_INFO info = {.samplerate = format.rate, .channels = 1, .format = SF_FORMAT_RF64 | SF_FORMAT_FLOAT};
        ok = (written[pieces->count] = sndfile_open_to_write(path, &info, why)) || refuse_write(whole, why->text, why);
        free(path);
    }
    ok = ok && deal_out(work, whole, file, written, why);
    for (int i = 0; i < pieces->count; i++)
        if (written[i]) sf_close(written[i]);
    audio_file_close(file);
    return ok;
}
