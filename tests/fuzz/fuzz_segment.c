/* Ogg Opus, as a segment and as the effects. The first bytes are what the manifest says of it. */
#include <math.h>
#include <opusfile.h>
#include <stdlib.h>
#include <sys/param.h>

#include "song/effects.h"
#include "song/segment.h"
#include "tests/fuzz/fuzz.h"

/* A server may write its manifest to fit whatever it sends. */
static int stated_frames(const uint8_t *bytes, size_t size) {
    OggOpusFile *file = op_open_memory(bytes, size, NULL);
    const int64_t frames = file ? op_pcm_total(file, 0) : 0;
    op_free(file);
    return (int)MAX(1, MIN(frames, SONG_MAX_SEGMENT_FRAMES));
}

static void decode_as_effects(const effects_index *index, const uint8_t *bytes, size_t size) {
    failure why = {0};
    sound_bank *bank = effects_decode(index, bytes, size, &why);
    if (fuzz_explained(bank, &why))
        for (int i = 0; i < bank->frames; i++) REQUIRE(isfinite(bank->samples[i]));
    free(bank);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input = {bytes, size};
    hash name;
    song_stem stem = {1 + (int)fuzz_take_number(&input, 1) % 2, &name};
    song packed = {.shape = {.id = 1, .layer_count = 1, .arrangement_count = 1}, .stems = &stem};
    packed.gain_db = (int8_t)fuzz_take_number(&input, 1) % (SONG_MAX_GAIN_DB + 1);
    packed.guard_frames = SONG_JOIN_FRAMES + 10 * (int)fuzz_take_number(&input, 1);
    uint8_t *ogg = fuzz_take_bytes(&input, &size);
    fuzz_mend_ogg(ogg, size);
    name = hash_of(ogg, size);
    const int frames = stated_frames(ogg, size), body_frames = MAX(frames - 2 * packed.guard_frames, 1);
    packed.shape.arrangements[0] = (arrangement_shape){body_frames, body_frames, body_frames};

    failure why = {0};
    segment_audio audio;
    if (fuzz_explained(segment_decode(&packed, (segment_key){.song_id = 1}, ogg, size, &audio, &why), &why)) {
        REQUIRE(audio.channels == stem.channels &&
                audio.frames == SEGMENT_LEAD_FRAMES + body_frames + SEGMENT_SPARE_FRAMES);
        free(audio.samples);
    }
    decode_as_effects(&(effects_index){.audio = name, .frames = frames}, ogg, size);
    free(ogg);
    return 0;
}
