#include "tests/fuzz/playing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/dsp/high_pass.h"
#include "core/music/prefetch_order.h"
#include "os/memory.h"
#include "tests/fuzz/fuzz.h"

enum {
    NOISE_SAMPLES = 2 * (SEGMENT_LEAD_FRAMES + SONG_MAX_SEGMENT_FRAMES + SEGMENT_SPARE_FRAMES),
    TOURED_SEGMENTS = 8,
    RATE_HZ = 44100,
};

#define STEM(segments) "{\"channels\":1,\"segments\":[" segments "]}"
#define NAME "\"00000000000000000000000000000000\""
#define STEMS(segments) "\"stems\":[" STEM(segments) ",{\"channels\":2,\"segments\":[" segments "]}," STEM(segments) "]"
#define HEAD "{\"title\":\"t\",\"layers\":[{\"name\":\"x\"},{\"name\":\"y\"},{\"name\":\"z\"}],"
#define PACKED "\"packed\":{\"gain_db\":0,\"guard_frames\":2400,\"arrangements\":["

static const char *const MANIFESTS[] = {
    HEAD "\"arrangements\":[{\"name\":\"a\"}]," PACKED
         "{\"frames\":9600,\"segment_frames\":4800," STEMS(NAME "," NAME) "}]}}",
    HEAD "\"bpm\":133,\"metre\":\"4/4\",\"order\":[\"a\",\"b\",\"a\"],"
         "\"arrangements\":[{\"name\":\"a\",\"bars\":1},{\"name\":\"b\",\"bars\":2}]," PACKED
         "{\"frames\":86617,\"segment_frames\":86617,\"tail_frames\":9000," STEMS(
             NAME "," NAME) "},"
                            "{\"frames\":173233,\"segment_frames\":90000," STEMS(NAME ",null") "}]}}"};

static const song *(*song_of)(uint64_t shape_id);
static scene_builder builder;
static player music;
static prefetch_order order;
static high_pass filters[PLAYING_CHANNELS];
static int16_t noise[NOISE_SAMPLES];

static float noise_at(int frame) { return (unsigned)frame * 2654435761U >> 31 ? 1 : -1; }

scene_builder *playing_start(const song *(*find_song)(uint64_t shape_id)) {
    if (!music.channels) {
        player_init(&music, RATE_HZ, PLAYING_CHANNELS);
        for (int i = 0; i < NOISE_SAMPLES; i++) noise[i] = (int16_t)(INT16_MAX * noise_at(i));
    }
    song_of = find_song;
    memset(music.voices, 0, sizeof music.voices);
    player_interrupt(&music);
    memset(&builder, 0, sizeof builder);
    memset(filters, 0, sizeof filters);
    order = (prefetch_order){0};
    return &builder;
}

const clock_sync *playing_clock_at(int64_t frame) {
    static clock_sync sync = {.epoch = PLAYING_EPOCH, .map_epoch = PLAYING_EPOCH};
    /* The scene builder knows a new map by its moment. */
    sync.map = (clock_map){.local_ns = (double)frame + 0.5, .offset_ns = (double)frame * 1e9 / SONG_RATE};
    return &sync;
}

static const hash *name_of(segment_key key) {
    const song *packed = song_of(key.song_id);
    REQUIRE(packed);
    return song_segment(packed, key.arrangement, key.layer, key.index);
}

/* It ends where the noise does, so that reading past it is noticed. */
static segment_audio make_segment(segment_key key) {
    if (!name_of(key)) return (segment_audio){.key = key};
    const song *packed = song_of(key.song_id);
    const int channels = packed->stems[key.arrangement * packed->shape.layer_count + key.layer].channels;
    const int body_frames = song_segment_frames(packed, key.arrangement, key.layer, key.index);
    REQUIRE(body_frames > 0 && body_frames <= SONG_MAX_SEGMENT_FRAMES);
    const int frames = SEGMENT_LEAD_FRAMES + body_frames + SEGMENT_SPARE_FRAMES;
    return (segment_audio){key, channels, frames, noise + NOISE_SAMPLES - channels * frames, 0};
}

static void keep(void *samples) { (void)samples; }

static void stock(const clock_sync *sync, double now_ns) {
    static shelf_needs needs;
    scene_builder_find_needs(&builder, sync, now_ns, &needs);
    while (!scene_builder_evict(&builder, &needs, UINT64_MAX, keep)) continue;
    for (int i = 0; i < needs.count; i++)
        if (!shelf_has(&builder.shown.held, needs.keys[i]))
            builder.shown.revision += shelf_add(&builder.shown.held, make_segment(needs.keys[i]));
    segment_key key;
    for (int i = 0; i < TOURED_SEGMENTS && prefetch_order_next(&order, &builder.shown.music, &needs, &key); i++)
        name_of(key);
}

static void require_within_full_scale(const float *samples, int count) {
    for (int i = 0; i < count; i++) REQUIRE(fabsf(samples[i]) <= 1);
}

void playing_play(const clock_sync *sync, double now_ns) {
    float out[PLAYING_FRAMES * PLAYING_CHANNELS];
    scene_builder_update(&builder, sync);
    stock(sync, now_ns);
    if (music.fade_left) player_interrupt(&music); /* or the rest of a cross-fade would hold up the new scene */
    player_render(&music, &builder.shown, now_ns, 1e9 / RATE_HZ, out, PLAYING_FRAMES);
    for (int c = 0; c < PLAYING_CHANNELS; c++)
        high_pass_run(&filters[c], builder.shown.music.routes.outputs[c].high_pass_hz, RATE_HZ, out + c,
                      PLAYING_CHANNELS, PLAYING_FRAMES);
    require_within_full_scale(out, PLAYING_FRAMES * PLAYING_CHANNELS);
}

const song *playing_song(bool has_tempo) {
    static song *songs[2];
    if (!songs[has_tempo])
        songs[has_tempo] = song_parse(MANIFESTS[has_tempo], strlen(MANIFESTS[has_tempo]), &(failure){0});
    REQUIRE(songs[has_tempo]);
    return songs[has_tempo];
}

sound_bank *playing_new_bank(int frames) {
    sound_bank *bank = memory_new(1, sizeof *bank + frames * sizeof *bank->samples);
    bank->frames = frames;
    return bank;
}

const sound_bank *playing_bank(void) {
    static sound_bank *bank;
    if (bank) return bank;
    bank = playing_new_bank(1 + SOUND_LOOP_END_FRAME + SOUND_GUARD_FRAMES);
    for (int i = 0; i < bank->frames; i++) bank->samples[i] = noise_at(i);
    for (int name = 0; name < SOUND_COUNT; name++) {
        const int frames = name == SOUND_ACCELERATION ? SOUND_LOOP_END_FRAME : SOUND_GUARD_FRAMES;
        bank->regions[name] = (sound_region){bank->frames - SOUND_GUARD_FRAMES - frames, frames};
    }
    return bank;
}

void playing_mix(soundscape *scape, double frame) {
    float out[PLAYING_FRAMES * PLAYING_CHANNELS] = {0};
    soundscape_set_mix_gain(scape, 1);
    soundscape_mix(scape, frame, out, PLAYING_FRAMES);
    require_within_full_scale(out, PLAYING_FRAMES * scape->outputs);
}
