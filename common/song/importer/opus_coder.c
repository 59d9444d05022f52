#include "song/importer/opus_coder.h"

#include <opusenc.h>
#include <opusfile.h>
#include <stdlib.h>
#include <string.h>

#include "core/music/song_shape.h"
#include "os/memory.h"

/* A stem is heard alone, with no mix to hide the codec, so these are above the usual choice for finished music. */
enum { MONO_KBPS = 96, STEREO_KBPS = 160 };

static int append_page(void *context, const unsigned char *page, opus_int32 size) {
    blob *encoded = context;
    encoded->bytes = memory_resize(encoded->bytes, encoded->size + size + 1, 1);
    memcpy(encoded->bytes + encoded->size, page, size);
    encoded->size += size;
    encoded->bytes[encoded->size] = 0;
    return 0;
}

static int end_stream(void *context) {
    (void)context;
    return 0;
}

/* From complexity 8, libopus codes each stereo band twice to keep the better. At a generous bitrate that costs a
 * quarter of the time and gains 0.1 dB. */
static int complexity_for(int channels, int bitrate_kbps) { return channels == 2 && bitrate_kbps >= 128 ? 7 : 10; }

static int configure(OggOpusEnc *encoder, int channels, int bitrate_kbps) {
    const opus_int32 settings[][2] = {
        {OPE_SET_SERIALNO_REQUEST, 1},
        {OPE_SET_COMMENT_PADDING_REQUEST, 0},
        {OPUS_SET_BITRATE_REQUEST, bitrate_kbps * 1000},
        {OPUS_SET_COMPLEXITY_REQUEST, complexity_for(channels, bitrate_kbps)},
        {OPUS_SET_SIGNAL_REQUEST, OPUS_SIGNAL_MUSIC},
        {OPUS_SET_PHASE_INVERSION_DISABLED_REQUEST, 1}, /* most speakers add the two channels */
    };
    int error = OPE_OK;
    for (size_t i = 0; !error && i < sizeof settings / sizeof *settings; i++)
        error = ope_encoder_ctl(encoder, settings[i][0], settings[i][1]);
    return error;
}

static int write_mono(OggOpusEnc *encoder, const stereo *frames, int count) {
    float *samples = memory_new(count, sizeof *samples);
    for (int i = 0; i < count; i++) samples[i] = (frames[i].channel[0] + frames[i].channel[1]) / 2;
    const int error = ope_encoder_write_float(encoder, samples, count);
    free(samples);
    return error;
}

bool opus_coder_encode(const stereo *frames, int count, int channels, int bitrate_kbps, blob *encoded, failure *why) {
    static const OpusEncCallbacks callbacks = {append_page, end_stream};
    const bool mono = channels == 1;
    *encoded = (blob){0};
    int error = OPE_OK;
    OggOpusComments *comments = memory_checked(ope_comments_create());
    OggOpusEnc *encoder = ope_encoder_create_callbacks(&callbacks, encoded, comments, SONG_RATE, channels, 0, &error);
    if (!error) error = configure(encoder, channels, bitrate_kbps ? bitrate_kbps : mono ? MONO_KBPS : STEREO_KBPS);
    if (!error)
        error = mono ? write_mono(encoder, frames, count) : ope_encoder_write_float(encoder, frames->channel, count);
    if (!error) error = ope_encoder_drain(encoder);
    if (encoder) ope_encoder_destroy(encoder);
    ope_comments_destroy(comments);
    return !error || FAIL(why, "the Opus encoder failed: %s", ope_strerror(error));
}

bool opus_coder_decode(blob encoded, stereo *frames, int count, failure *why) {
    OggOpusFile *file = op_open_memory((const unsigned char *)encoded.bytes, encoded.size, NULL);
    int done = 0;
    while (file && done < count) {
        const int step = op_read_float_stereo(file, frames[done].channel, (count - done) * STEREO_CHANNELS);
        if (step <= 0) break;
        done += step;
    }
    op_free(file);
    return done == count || FAIL(why, "the Opus encoder wrote a segment that does not decode");
}
