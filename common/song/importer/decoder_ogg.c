/* libsndfile reads Ogg too, but only the first stream of a chain, and it can land off the frame when it seeks. */
#include <opusfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include "core/music/song_shape.h"
#include "os/memory.h"
#include "song/importer/decoder.h"

enum { MAX_PAGE_BYTES = 65307, FIRST_PACKET_AT = 28 };

typedef struct {
    OggOpusFile *opus; /* NULL for Vorbis */
    OggVorbis_File vorbis;
    FILE *stream;
    int channels;
} ogg_file;

static bool starts_with(int descriptor, const char *packet) {
    char start[FIRST_PACKET_AT + 8] = "";
    return pread(descriptor, start, sizeof start, 0) > 0 && memcmp(start, "OggS", 4) == 0 &&
           memcmp(start + FIRST_PACKET_AT, packet, strlen(packet)) == 0;
}

bool decoder_ogg_accepts(int descriptor) {
    return starts_with(descriptor, "OpusHead") || starts_with(descriptor, "\1vorbis");
}

/* Both libraries take a file that was cut off for a shorter one. */
static bool has_last_page(int descriptor) {
    const off_t size = lseek(descriptor, 0, SEEK_END), start = MAX(size - 2 * MAX_PAGE_BYTES, 0);
    lseek(descriptor, 0, SEEK_SET);
    ogg_sync_state pages;
    ogg_sync_init(&pages);
    const ssize_t got = pread(descriptor, memory_checked(ogg_sync_buffer(&pages, size - start)), size - start, start);
    ogg_sync_wrote(&pages, MAX(got, 0));
    bool ended = false;
    ogg_page page;
    for (int found; (found = ogg_sync_pageout(&pages, &page));)
        if (found > 0) ended = ogg_page_eos(&page);
    ogg_sync_clear(&pages);
    return ended;
}

static size_t read_bytes(void *bytes, size_t size, size_t count, void *stream) {
    return fread(bytes, size, count, stream);
}
static int read_opus_bytes(void *stream, unsigned char *bytes, int size) { return (int)fread(bytes, 1, size, stream); }
static int seek_bytes(void *stream, ogg_int64_t offset, int whence) { return fseeko(stream, offset, whence); }
static long tell_bytes(void *stream) { return ftell(stream); }
static opus_int64 tell_opus_bytes(void *stream) { return ftello(stream); }

static void close_file(void *state) {
    ogg_file *file = state;
    op_free(file->opus);
    ov_clear(&file->vorbis);
    fclose(file->stream);
    free(file);
}

/* Each of these two is false if the streams of a chain differ in their rate or channels. */
static bool describe_opus(const ogg_file *file, audio_format *format) {
    *format = (audio_format){
        .rate = SONG_RATE, .channels = op_channel_count(file->opus, 0), .stated_frames = op_pcm_total(file->opus, -1)};
    for (int link = 1; link < op_link_count(file->opus); link++)
        if (op_channel_count(file->opus, link) != format->channels) return false;
    return true;
}

static bool describe_vorbis(ogg_file *file, audio_format *format) {
    const vorbis_info *first = ov_info(&file->vorbis, 0);
    *format = (audio_format){.rate = (int)first->rate,
                             .channels = first->channels,
                             .stated_frames = ov_pcm_total(&file->vorbis, -1),
                             .is_slow_to_decode = true};
    for (int link = 1; link < ov_streams(&file->vorbis); link++) {
        const vorbis_info *next = ov_info(&file->vorbis, link);
        if (next->rate != first->rate || next->channels != first->channels) return false;
    }
    return true;
}

static const char *comment(ogg_file *file, const char *name) {
    return file->opus ? opus_tags_query(op_tags(file->opus, 0), name, 0)
                      : vorbis_comment_query(ov_comment(&file->vorbis, 0), name, 0);
}

static bool read_header(ogg_file *file, int descriptor, audio_format *format, failure *why) {
    static const OpusFileCallbacks opus_calls = {read_opus_bytes, seek_bytes, tell_opus_bytes, NULL};
    static const ov_callbacks vorbis_calls = {read_bytes, seek_bytes, NULL, tell_bytes};
    if (!has_last_page(descriptor)) return FAIL(why, "the file is cut off before its end");
    const bool opened = starts_with(descriptor, "OpusHead")
                            ? (file->opus = op_open_callbacks(file->stream, &opus_calls, NULL, 0, NULL)) != NULL
                            : ov_open_callbacks(file->stream, &file->vorbis, NULL, 0, vorbis_calls) == 0;
    /* vorbisfile can open a chain at its second stream. */
    if (!opened || (!file->opus && ov_pcm_seek(&file->vorbis, 0) != 0)) return FAIL(why, "its Ogg headers are damaged");
    const bool is_even = file->opus ? describe_opus(file, format) : describe_vorbis(file, format);
    file->channels = format->channels;
    decoder_copy_tag(format->hints.title, comment(file, "TITLE"));
    decoder_copy_tag(format->hints.artist, comment(file, "ARTIST"));
    return is_even || FAIL(why, "its rate or channels change midway");
}

static void *open_file(int descriptor, audio_format *format, failure *why) {
    FILE *stream = fdopen(dup(descriptor), "r");
    if (!stream) {
        failure_set(why, "too many files are open");
        return NULL;
    }
    ogg_file *file = memory_new(1, sizeof *file);
    file->stream = stream;
    if (read_header(file, descriptor, format, why)) return file;
    close_file(file);
    return NULL;
}

static inline void interleave(float *restrict samples, float *const planes[], int channels, int count) {
    for (int i = 0; i < count; i++)
        for (int channel = 0; channel < channels; channel++) samples[i * channels + channel] = planes[channel][i];
}

static int read_vorbis(ogg_file *file, float *samples, int count) {
    float **planes;
    const int got = (int)ov_read_float(&file->vorbis, &planes, count, NULL);
    if (got > 0 && file->channels == STEREO_CHANNELS) /* with a known stride, the loop is vectorised */
        interleave(samples, planes, STEREO_CHANNELS, got);
    else if (got > 0)
        interleave(samples, planes, file->channels, got);
    return got;
}

static int read_file(void *state, float *samples, int count, failure *why) {
    ogg_file *file = state;
    int done = 0, step = 1;
    for (; done < count && step > 0; done += MAX(step, 0)) {
        float *next = samples + done * file->channels;
        step = file->opus ? op_read_float(file->opus, next, (count - done) * file->channels, NULL)
                          : read_vorbis(file, next, count - done);
    }
    return step >= 0 || FAIL(why, "an Ogg page is missing or damaged") ? done : -1;
}

static bool seek_file(void *state, int64_t frame) {
    ogg_file *file = state;
    return (file->opus ? op_pcm_seek(file->opus, frame) : ov_pcm_seek(&file->vorbis, frame)) == 0;
}

const decoder decoder_ogg = {open_file, read_file, seek_file, close_file};
