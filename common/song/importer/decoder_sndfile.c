#include <ogg/ogg.h>
#include <pthread.h>
#include <sndfile.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/memory.h"
#include "song/importer/decoder.h"

/* A program that writes to a pipe cannot know the size, and states about 2 or 4 GB. */
enum { UNKNOWN_CHUNK_BYTES = 0x7f000000 };

enum { OGG_READ_BYTES = 1 << 16 };

/* libsndfile keeps the cause of a failed open in one variable for all threads. */
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

static bool chunk_is_short(const char *log, const char *label) {
    static const char correction[] = " (should be ";
    const char *line = strstr(log, label);
    if (!line) return false;
    char *end;
    const long long stated = strtoll(line + strlen(label), &end, 10);
    return stated < UNKNOWN_CHUNK_BYTES && strncmp(end, correction, strlen(correction)) == 0 &&
           strtoll(end + strlen(correction), NULL, 10) < stated;
}

/* Whether another stream starts after the first has ended, as in files that were joined end to end. */
static bool is_chained(int descriptor) {
    ogg_sync_state pages;
    ogg_sync_init(&pages);
    bool ended = false, chained = false;
    ssize_t size = 1;
    for (off_t offset = 0; size > 0 && !chained; offset += size) {
        size = pread(descriptor, memory_checked(ogg_sync_buffer(&pages, OGG_READ_BYTES)), OGG_READ_BYTES, offset);
        if (size > 0) ogg_sync_wrote(&pages, size);
        for (ogg_page page; ogg_sync_pageout(&pages, &page) > 0; ended |= ogg_page_eos(&page) != 0)
            chained |= ended && ogg_page_bos(&page);
    }
    ogg_sync_clear(&pages);
    return chained;
}

/* libsndfile takes a file that was cut off for a shorter one, and reads only the first stream of a chain. */
static bool check_whole(SNDFILE *file, const SF_INFO *info, int descriptor, failure *why) {
    const bool is_ogg = (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
    if (is_ogg && is_chained(descriptor)) return FAIL(why, "it is several Ogg streams in a row; export it as one");
    char log[4096] = "";
    sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    const bool cut_off =
        is_ogg ? info->frames == SF_COUNT_MAX : chunk_is_short(log, "data : ") || chunk_is_short(log, "SSND : ");
    return !cut_off || FAIL(why, "the file is cut off before its end");
}

static void *open_file(int descriptor, audio_format *format, failure *why) {
    SF_INFO info = {0};
    pthread_mutex_lock(&opening);
    /* It closes the descriptor when it fails, whatever it is told, so it gets its own. */
    SNDFILE *file = sf_open_fd(dup(descriptor), SFM_READ, &info, SF_TRUE);
    if (!file) failure_set(why, "%s", sf_strerror(NULL));
    pthread_mutex_unlock(&opening);
    if (!file) return NULL;
    if (!check_whole(file, &info, descriptor, why)) {
        sf_close(file);
        return NULL;
    }
    *format = (audio_format){info.samplerate, info.channels, info.frames == SF_COUNT_MAX ? 0 : info.frames, false};
    return file;
}

static int read_file(void *file, float *samples, int count, failure *why) {
    const int got = (int)sf_readf_float(file, samples, count);
    if (sf_error(file) == SF_ERR_NO_ERROR) return got;
    failure_set(why, "%s", sf_strerror(file));
    return -1;
}

static void close_file(void *file) { sf_close(file); }

const decoder decoder_sndfile = {open_file, read_file, close_file};
