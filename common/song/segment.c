#include "song/segment.h"

#include <math.h>
#include <opusfile.h>
#include <stdlib.h>

#include "os/memory.h"

enum { BLOCK_FRAMES = 960 }; /* one packet as we pack them, which opusfile then decodes without a copy */

static int16_t to_int16(float sample) {
    if (sample >= INT16_MAX) return INT16_MAX;
    if (sample > INT16_MIN) return (int16_t)(sample + copysignf(0.5f, sample));
    return isnan(sample) ? 0 : INT16_MIN;
}

/* libopus 1.3's multistream decoder asks the processor for its features several times in every packet. In a virtual
 * machine that takes as long as the decoding, so packets go straight to the decoder of the one stream. */
static int decode_packet(void *context, OpusMSDecoder *streams, void *samples, const ogg_packet *packet, int frames,
                         int channels, int format, int link) {
    (void)channels, (void)link;
    OpusDecoder **stream = context;
    if (format != OP_DEC_FORMAT_FLOAT ||
        (!*stream && opus_multistream_decoder_ctl(streams, OPUS_MULTISTREAM_GET_DECODER_STATE(0, stream)) != OPUS_OK))
        return OP_DEC_USE_DEFAULT;
    const int decoded = opus_decode_float(*stream, packet->packet, (opus_int32)packet->bytes, samples, frames, 0);
    return decoded == frames ? 0 : OP_EBADPACKET;
}

/* Fills `audio` with what follows the first `skip_frames`. */
static bool read_samples(OggOpusFile *file, int skip_frames, float scale, segment_audio *audio) {
    float block[BLOCK_FRAMES * 2];
    const int channels = audio->channels;
    OpusDecoder *stream = NULL;
    if (op_head(file, 0)->mapping_family == 0) op_set_decode_callback(file, decode_packet, &stream);
    for (int position = -skip_frames; position < audio->frames;) {
        const int count = op_read_float(file, block, BLOCK_FRAMES * channels, NULL);
        if (count <= 0) return false;
        const int first = position < 0 ? -position : 0;
        const int end = count < audio->frames - position ? count : audio->frames - position;
        for (int channel = 0; channel < channels; channel++) {
            int16_t *plane = audio->samples + channel * audio->frames;
            for (int i = first; i < end; i++) plane[position + i] = to_int16(block[i * channels + channel] * scale);
        }
        position += count;
    }
    return true;
}

static bool decode(OggOpusFile *file, const song *packed, segment_key key, segment_audio *audio, failure *why) {
    const int channels = packed->stems[key.arrangement * packed->shape.layer_count + key.layer].channels;
    const int body_frames = song_segment_frames(packed, key.arrangement, key.layer, key.index);
    if (op_link_count(file) != 1 || op_channel_count(file, 0) != channels ||
        op_pcm_total(file, 0) != body_frames + 2 * packed->guard_frames)
        return FAIL(why, "its channels or length are not those in the manifest");
    segment_audio decoded = {
        .key = key, .channels = channels, .frames = SEGMENT_LEAD_FRAMES + body_frames + SEGMENT_SPARE_FRAMES};
    decoded.samples = memory_new(decoded.frames * channels, sizeof *decoded.samples);
    const float scale = (float)(SEGMENT_FULL_SCALE * pow(10, packed->gain_db / 20));
    if (!read_samples(file, packed->guard_frames - SEGMENT_LEAD_FRAMES, scale, &decoded)) {
        free(decoded.samples);
        return FAIL(why, "its audio is damaged");
    }
    segment_audio_measure(&decoded);
    *audio = decoded;
    return true;
}

bool segment_decode(const song *packed, segment_key key, const void *bytes, size_t size, segment_audio *audio,
                    failure *why) {
    const hash *name = song_segment(packed, key.arrangement, key.layer, key.index);
    if (!name) return FAIL(why, "the manifest has no segment here: the stem is silent");
    if (!hash_matches(name, bytes, size))
        return FAIL(why, "segment %s: its content does not match its name", name->text);
    OggOpusFile *file = op_open_memory(bytes, size, NULL);
    if (!file) return FAIL(why, "segment %s: not Ogg Opus", name->text);
    const bool ok = decode(file, packed, key, audio, why);
    op_free(file);
    return ok || FAIL(why, "segment %s: %s", name->text, why->text);
}
