#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "song/importer/decoder.h"
#include "song/importer/sndfile_open.h"

/* A program that writes to a pipe cannot know the size, and states about 2 or 4 GB. */
enum { UNKNOWN_CHUNK_BYTES = 0x7f000000 };

enum { MAX_HINTED_BEATS = 16 };

static bool chunk_is_short(const char *log, const char *label, long long unknown_bytes) {
    static const char correction[] = " (should be ";
    const char *line = strstr(log, label);
    if (!line) return false;
    char *end;
    const long long stated = strtoll(line + strlen(label), &end, 10);
    return stated < unknown_bytes && strncmp(end, correction, strlen(correction)) == 0 &&
           strtoll(end + strlen(correction), NULL, 10) < stated;
}

/* libsndfile takes a file that was cut off for a shorter one. */
static bool check_whole(SNDFILE *file, failure *why) {
    char log[4096] = "";
    sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    const bool cut_off = chunk_is_short(log, "data : ", UNKNOWN_CHUNK_BYTES) ||
                         chunk_is_short(log, "SSND : ", UNKNOWN_CHUNK_BYTES) ||
                         chunk_is_short(log, "Riff size : ", INT64_MAX / 2) ||
                         chunk_is_short(log, "riff : ", INT64_MAX / 2); /* RF64, W64 */
    return !cut_off || FAIL(why, "the file is cut off before its end");
}

/* From an ACID chunk or its like, and from the first loop of a sampler's chunk. */
static audio_hints read_hints(SNDFILE *file) {
    audio_hints hints = {0};
    SF_LOOP_INFO loop = {0};
    SF_INSTRUMENT sampler = {0};
    if (sf_command(file, SFC_GET_LOOP_INFO, &loop, sizeof loop) && loop.loop_mode != SF_LOOP_NONE &&
        isfinite(loop.bpm)) {
        hints.chunk_bpm = round(loop.bpm * 1e3) / 1e3;
        const int beats = loop.time_sig_num, unit = loop.time_sig_den;
        if (beats > 1 && beats <= MAX_HINTED_BEATS && (unit == 4 || unit == 8)) {
            hints.beats_per_bar = beats;
            hints.beat_unit = unit;
        }
    }
    if (sf_command(file, SFC_GET_INSTRUMENT, &sampler, sizeof sampler) && sampler.loop_count > 0) {
        hints.loop_start = sampler.loops[0].start;
        hints.loop_end = sampler.loops[0].end;
    }
    decoder_copy_tag(hints.title, sf_get_string(file, SF_STR_TITLE));
    decoder_copy_tag(hints.artist, sf_get_string(file, SF_STR_ARTIST));
    return hints;
}

static void *open_file(int descriptor, audio_format *format, failure *why) {
    SF_INFO info = {0};
    SNDFILE *file = sndfile_open_to_read(descriptor, &info, why);
    if (!file) return NULL;
    if (!check_whole(file, why)) {
        sf_close(file);
        return NULL;
    }
    *format = (audio_format){.rate = info.samplerate,
                             .channels = info.channels,
                             .stated_frames = info.frames == SF_COUNT_MAX ? 0 : info.frames,
                             .hints = read_hints(file)};
    return file;
}

static int read_file(void *file, float *samples, int count, failure *why) {
    const int got = (int)sf_readf_float(file, samples, count);
    if (sf_error(file) == SF_ERR_NO_ERROR) return got;
    failure_set(why, "%s", sf_strerror(file));
    return -1;
}

static bool seek_file(void *file, int64_t frame) { return sf_seek(file, frame, SEEK_SET) == frame; }

static void close_file(void *file) { sf_close(file); }

const decoder decoder_sndfile = {open_file, read_file, seek_file, close_file};
