/* Listens to each channel of a board with many outputs. */
#include <math.h>

#include "core/dsp/high_pass.h"
#include "core/music/prefetch_order.h"
#include "core/music/requests.h"
#include "core/music/scene_builder.h"
#include "tests/support/check.h"
#include "tests/support/made_song.h"

enum { LAYERS = 40, CHANNELS = 48, FRAMES = SONG_RATE };

static const double FRAME_NS = 1e9 / SONG_RATE, LEVEL = 0.4;

static song_shape song;
static scene_builder builder;
static scene *const shown = &builder.shown;
static player board;
static float heard[CHANNELS * FRAMES];

static double voice_at(int layer, double frame) { return LEVEL * sin((0.01 + 0.001 * layer) * frame); }

static double voice(const song_shape *shape, int arrangement, int layer, int channel, int64_t frame) {
    (void)shape, (void)arrangement, (void)channel;
    return voice_at(layer, (double)frame);
}

static void start(void) {
    made_song_clear(&shown->held);
    song = made_song_shape(240, 4, 2, LAYERS, 1);
    builder = (scene_builder){.shown = {.revision = 1, .music = made_song_score(1)}};
    made_song_shelve(&shown->held, &song, 1, voice);
    request_song(&shown->music.timeline, &song, -SONG_RATE);
    request_play(&shown->music.timeline, 0);
    shown->music.seats.places[0].mode = SEATS_PINNED;
    routing *routes = &shown->music.routes;
    *routes = (routing){.output_count = LAYERS, .song_count = 1, .pins = {{.song_id = song.id}}};
    for (int i = 0; i < LAYERS; i++) {
        const int channel = CHANNELS - 1 - i;
        routes->outputs[i] = (output_route){channel, channel, i % 2 ? -0.5F : 1, 0, 10.25 * i, false};
        routes->pins[0].layers[i] = (layer_set)1 << i;
    }
}

static void render(void) {
    player_init(&board, SONG_RATE, CHANNELS);
    player_render(&board, shown, -1e8, FRAME_NS, heard, SONG_RATE / 10);
    player_render(&board, shown, 0, FRAME_NS, heard, FRAMES);
}

static void each_output_has_its_own_layer_gain_polarity_and_delay(void **state) {
    (void)state;
    start();
    render();
    for (int frame = 1000; frame < FRAMES; frame += 7)
        for (int channel = 0; channel < CHANNELS; channel++) {
            const int i = CHANNELS - 1 - channel;
            const double wanted = i < LAYERS ? (i % 2 ? -0.5 : 1) * voice_at(i, frame - 10.25 * i) : 0;
            assert_true(fabs(heard[frame * CHANNELS + channel] - wanted) < 2e-4);
        }
}

static double right_gain;

static double stereo_voice(const song_shape *shape, int arrangement, int layer, int channel, int64_t frame) {
    return voice(shape, arrangement, layer, channel, frame) * (!channel ? 1 : layer ? 0.5 : right_gain) / 2;
}

/* The first layer's sides are as given, and beside it plays one whose sides agree. */
static void assert_mixed_down(double right, double wanted_gain) {
    start();
    right_gain = right;
    made_song_clear(&shown->held);
    song.layer_count = 2;
    made_song_shelve(&shown->held, &song, 2, stereo_voice);
    shown->music.routes.output_count = 1;
    shown->music.routes.pins[0].layers[0] = 3;
    render();
    for (int frame = 1000; frame < FRAMES; frame += 7) {
        const double wanted = (wanted_gain * voice_at(0, frame) + 0.75 * voice_at(1, frame)) / 2;
        assert_at_most(fabs(heard[frame * CHANNELS + CHANNELS - 1] - wanted), 2e-4);
    }
}

static void a_stereo_stem_is_heard_on_one_channel_whatever_its_phase(void **state) {
    (void)state;
    assert_mixed_down(1, 1);
    assert_mixed_down(0, 0.5);
    assert_mixed_down(-0.2, 0.4);
    assert_mixed_down(-0.7, 0.85);
    assert_mixed_down(-1, 1);
}

static void a_song_with_no_pins_is_silent(void **state) {
    (void)state;
    start();
    shown->music.routes.pins[0].song_id++;
    render();
    for (int i = 0; i < CHANNELS * FRAMES; i++) assert_true(heard[i] == 0);
}

static void long_fades_rise_and_fall(void **state) {
    (void)state;
    start();
    timeline *line = &shown->music.timeline;
    line->entries[1].fade_frames = FRAMES / 4;
    request_stop(line, FRAMES * 7 / 8);
    line->entries[2].fade_frames = FRAMES / 2;
    render();
    const double gains[][2] = {{0, 0}, {1, 0.5}, {2, 1}, {3, 1}, {5, 0.5}, {7, 0}}; /* by eighths */
    for (size_t i = 0; i < sizeof gains / sizeof *gains; i++)
        for (int frame = (int)gains[i][0] * FRAMES / 8, end = frame + 60; frame < end; frame++)
            assert_true(fabs(heard[frame * CHANNELS + CHANNELS - 1] - gains[i][1] * voice_at(0, frame)) < 0.004);
}

static void new_pins_wait_for_their_segments(void **state) {
    (void)state;
    start();
    static clock_sync sync = {.map_epoch = 1};
    static shelf_needs needs;
    shown->music.routes.output_count = 1;
    const segment_audio last = shown->held.segments[--shown->held.count];
    builder.shown_epoch = 1;
    score changed = shown->music;
    changed.routes.pins[0].layers[0] = (layer_set)1 << last.key.layer;
    scene_builder_offer(&builder, 1, &changed, NULL, 0);
    scene_builder_update(&builder, &sync);
    scene_builder_find_needs(&builder, &sync, 0, &needs);
    assert_true(shown->music.routes.pins[0].layers[0] == 1);
    assert_true(segment_key_is_among(last.key, needs.keys, needs.count));

    const uint64_t revision = shown->revision;
    shelf_add(&shown->held, last);
    scene_builder_find_needs(&builder, &sync, 0, &needs);
    assert_true(shown->music.routes.pins[0].layers[0] == changed.routes.pins[0].layers[0]);
    assert_true(shown->revision > revision);
}

static void prefetching_goes_on_to_a_song_that_is_coming(void **state) {
    (void)state;
    start();
    static shelf_needs needs;
    song_shape next = made_song_shape(120, 4, 8, 3, 2);
    next.id = song.id + 1;
    shown->music.coming = &next;
    shown->music.routes.pins[1].song_id = next.id;
    shown->music.routes.pins[1].layers[7] = 4 | 64; /* the second is not among its layers */
    shown->music.routes.song_count = 2;
    prefetch_order order = {0};
    int counts[2] = {0};
    for (segment_key key; !prefetch_order_is_over(&order, &shown->music, &needs);) {
        assert_true(prefetch_order_next(&order, &shown->music, &needs, &key));
        assert_true(key.song_id == song.id ? !counts[1] : key.layer == 2);
        counts[key.song_id == next.id]++;
    }
    assert_int_equal(counts[0], LAYERS);
    assert_int_equal(counts[1], 2 * 4);
}

/* The level of the last tenth of a second, and the sharpest bend anywhere. */
static double filter_tone(double hz, const double cutoffs_hz[10], double *bend) {
    high_pass filter = {0};
    for (int i = 0; i < FRAMES; i++) heard[i] = (float)(LEVEL * sin(2 * M_PI * hz * i / SONG_RATE));
    for (int i = 0; i < 10; i++)
        high_pass_run(&filter, cutoffs_hz[i], SONG_RATE, heard + i * FRAMES / 10, 1, FRAMES / 10);
    double peak = 0;
    *bend = 0;
    for (int i = 2; i < FRAMES; i++) {
        *bend = fmax(*bend, fabs((double)heard[i] - 2 * heard[i - 1] + heard[i - 2]));
        if (i > FRAMES * 9 / 10) peak = fmax(peak, fabsf(heard[i]));
    }
    return 20 * log10(peak / LEVEL);
}

static void the_high_pass_is_a_butterworth_that_changes_without_a_click(void **state) {
    (void)state;
    const double moved[10] = {0, 60, 120, 120, 120, 120, 120, 120, 120, 120}, off_again[10] = {0, 200, 200};
    double bend;
    for (int octave = -2; octave <= 3; octave++) {
        const double hz = ldexp(120, octave);
        assert_true(fabs(filter_tone(hz, moved, &bend) + 10 * log10(1 + pow(120 / hz, 4))) < 0.05);
    }
    assert_true(fabs(filter_tone(53, off_again, &bend)) < 0.001);
    assert_true(bend < 8e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_output_has_its_own_layer_gain_polarity_and_delay),
        cmocka_unit_test(a_stereo_stem_is_heard_on_one_channel_whatever_its_phase),
        cmocka_unit_test(a_song_with_no_pins_is_silent),
        cmocka_unit_test(long_fades_rise_and_fall),
        cmocka_unit_test(new_pins_wait_for_their_segments),
        cmocka_unit_test(prefetching_goes_on_to_a_song_that_is_coming),
        cmocka_unit_test(the_high_pass_is_a_butterworth_that_changes_without_a_click),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
