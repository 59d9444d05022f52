/* A packed song.json or an effects.json, and then playing by it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "song/effects.h"
#include "song/importer/manifest.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/playing.h"

static song *packed;

static const song *find_song(uint64_t shape_id) { return shape_id == packed->shape.id ? packed : NULL; }

static void require_round_trip(void) {
    const blob written = manifest_write(packed);
    song *again = song_parse(written.bytes, written.size, &(failure){0});
    REQUIRE(again && again->shape.beat_frames == packed->shape.beat_frames);
    song_free(again);
    free(written.bytes);
}

/* Across the end of the first pass and of its tail, and a year later. */
static void play_song(void) {
    const song_shape *shape = &packed->shape;
    const int arrangement = shape->order_count ? shape->order[0] : shape->arrangement_count - 1;
    score music = {.seats = {1, {{.mode = SEATS_SPREAD, .seat = 1}}}, .layer_gains = {1, 1, 1}, .clicks = true};
    music.timeline = (timeline){
        1, {{.song = shape, .playing = true, .arrangement = arrangement, .order_step = shape->order_count ? 0 : -1}}};
    scene_builder_offer(playing_start(find_song), PLAYING_EPOCH, &music, 0);
    const int64_t end = shape->arrangements[arrangement].frames;
    const int64_t frames[] = {end, end + shape->tail_frames[arrangement], INT64_C(365) * 86400 * SONG_RATE};
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++)
        playing_play(playing_clock_at(frames[i] - PLAYING_FRAMES / 2), 0);
}

static void play_effects(const effects_index *index) {
    static soundscape scape;
    sound_bank *bank = playing_new_bank(index->frames);
    memcpy(bank->regions, index->regions, sizeof bank->regions);
    REQUIRE(soundscape_init(&scape, bank, SONG_RATE, 1, soundscape_defaults()) &&
            soundscape_set_listeners(&scape, &(sound_listener){.mine = true}, 1));
    soundscape_set_cars(&scape, &(sound_car){.speed_share = 1, .throttle = true}, 1);
    /* Each sprite is at its end. */
    for (int name = SOUND_COUNTDOWN; name < SOUND_COUNT; name++)
        REQUIRE(soundscape_play(
            &scape,
            (sound_sprite){.name = (sound_name)name, .frame = 1 - index->regions[name].frames, .everywhere = true}));
    playing_mix(&scape, 0);
    free(bank);
}

static bool arrangement_is_valid(const song_shape *whole, int index) {
    const arrangement_shape *shape = &whole->arrangements[index];
    return shape->frames >= SONG_MIN_FRAMES && shape->frames <= INT32_MAX / 2 &&
           fabs((double)shape->beats * whole->beat_frames - (double)shape->frames) < 1 &&
           shape->segment_frames >= SONG_MIN_FRAMES && shape->segment_frames <= SONG_MAX_SEGMENT_FRAMES &&
           whole->tail_frames[index] >= 0 && whole->tail_frames[index] <= shape->frames;
}

static bool is_safe_to_play(const song_shape *whole) {
    bool ok = whole->beat_frames >= 1 && whole->beats_per_bar >= 0 && whole->layer_count >= 1 &&
              whole->layer_count <= SONG_MAX_LAYERS && whole->arrangement_count >= 1;
    for (int i = 0; i < whole->arrangement_count; i++) ok = ok && arrangement_is_valid(whole, i);
    for (int i = 0; i < whole->order_count; i++) ok = ok && whole->order[i] < whole->arrangement_count;
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    failure why = {0};
    effects_index index;
    packed = song_parse((const char *)bytes, size, &why);
    if (fuzz_explained(packed, &why)) {
        REQUIRE(is_safe_to_play(&packed->shape));
        require_round_trip();
        play_song();
    } else if (fuzz_explained(effects_parse_index((const char *)bytes, size, &index, &why), &why)) {
        play_effects(&index);
    }
    song_free(packed);
    return 0;
}
