/* Cues, scenes and sounds that move, by what the mixer renders. Every stem is a constant, so a sample is a gain. */
#include <string.h>

#include "core/music/mixer.h"
#include "core/music/requests.h"
#include "core/music/song_place.h"
#include "tests/support/check.h"
#include "tests/support/made_song.h"
#include "tests/support/random.h"

enum { SECOND = SONG_RATE, LENGTH = 4 * SECOND, OUTPUTS = 12, CUE_FRAMES = SECOND / 2, BANK_ID = 2 };

static const double LEVEL = 0.25, ROUNDING = 1e-4;

static song_shape song, bank;
static score music;
static shelf held;
static float heard[OUTPUTS][LENGTH], right[LENGTH];

/* The second arrangement is inverted. */
static double constant(const song_shape *shape, int arrangement, int layer, int channel, int64_t frame) {
    (void)shape, (void)layer, (void)channel, (void)frame;
    return arrangement ? -LEVEL : LEVEL;
}

/* The speaker is pinned to no layer, so it plays only what has a place. */
static int begin(void **unused) {
    (void)unused;
    song = made_song_shape(0, 0, LENGTH, 1, 2);
    bank = made_song_shape(0, 0, CUE_FRAMES, 1, 1);
    bank.id = BANK_ID;
    made_song_shelve(&held, &song, 2, constant);
    made_song_shelve(&held, &bank, 1, constant);
    music = made_song_score(1);
    music.seats.places[0].mode = SEATS_PINNED;
    music.effects_gain = 1;
    music.standby[music.standby_count++] = (standby_song){&bank, true};
    request_song(&music.timeline, &song, -SECOND);
    request_play(&music.timeline, -SECOND / 2);
    return 0;
}

static int end(void **unused) {
    (void)unused;
    made_song_clear(&held);
    return 0;
}

static void add_output(float x_m, float y_m) {
    panning_layout *layout = &music.floor.layout;
    music.floor.exists = true;
    layout->x_m[layout->count] = x_m;
    layout->y_m[layout->count] = y_m;
    music.floor.point_of[layout->count] = (uint16_t)(layout->count + 1);
    layout->count++;
}

static void place_layer(sound_path path) {
    music.floor.song_count = music.floor.path_count = 1;
    music.floor.songs[0].song_id = song.id;
    music.floor.songs[0].layers = 1;
    music.floor.paths[0] = path;
}

static sound_path standing_at(floor_point point, panning_style style) {
    return sound_path_through(&point, 1, 0, false, style);
}

/* In mono, and in blocks of every size. */
static void render(int outputs, int frames) {
    for (int output = 0; output < outputs; output++)
        for (int from = 0, size; from < frames; from += size) {
            size = 1 + (from * 7 + output) % 999;
            if (size > frames - from) size = frames - from;
            mixer_render(&music, &held, output, from, size, (float *[]){heard[output] + from, NULL});
        }
}

static double in_db(double ratio) { return 20 * log10(fabs(ratio)); }

static double largest_step(int output, int frames) {
    double worst = 0;
    for (int i = 1; i < frames; i++) worst = fmax(worst, fabsf(heard[output][i] - heard[output][i - 1]));
    return worst / LEVEL;
}

static void a_loudspeaker_at_twice_the_distance_is_softer_by_the_rolloff(void **unused) {
    (void)unused;
    for (int i = 0; i < 4; i++) add_output((float)(2 << i), 0);
    for (int rolloff_db = 3; rolloff_db <= 12; rolloff_db += 3) {
        place_layer(standing_at((floor_point){0, 0}, (panning_style){0, (float)rolloff_db}));
        render(4, 1);
        for (int i = 1; i < 4; i++) assert_at_most(fabs(in_db(heard[i - 1][0] / heard[i][0]) - rolloff_db), 0.1);
    }
}

static void width_spreads_a_sound_that_stands_on_a_loudspeaker(void **unused) {
    (void)unused;
    add_output(0, 0);
    add_output(3, 0);
    place_layer(standing_at((floor_point){0, 0}, PANNING_USUAL));
    render(2, 1);
    assert_at_most(in_db(heard[1][0] / heard[0][0]), -30);
    place_layer(standing_at((floor_point){0, 0}, (panning_style){3, 6}));
    render(2, 1);
    assert_at_most(fabs(in_db(heard[1][0] / heard[0][0]) + 3), 0.1);
}

static void both_channels_of_a_pair_get_the_same_and_share_its_power(void **unused) {
    (void)unused;
    add_output(0, 0);
    place_layer(standing_at((floor_point){1, 1}, PANNING_USUAL));
    assert_int_equal(mixer_render(&music, &held, 0, 0, 1, (float *[]){heard[0], right}), 1);
    assert_at_most(fabs(heard[0][0] - LEVEL * sqrt(0.5)), ROUNDING);
}

/* The paths go right over loudspeakers and outside the layout, at up to a runner's speed. */
static void power_is_constant_and_gains_are_smooth_on_any_path_and_layout(void **unused) {
    (void)unused;
    for (unsigned seed = 0; seed < 12; seed++) {
        random_source dice = random_from_seed(seed);
        const int count = 1 + random_below(&dice, OUTPUTS);
        floor_point points[4];
        music.floor.layout.count = 0;
        for (int i = 0; i < count; i++) add_output((float)random_within(&dice, 3), (float)random_within(&dice, 3));
        for (int i = 0; i < 4; i++)
            points[i] = i % 2 ? (floor_point){music.floor.layout.x_m[i % count], music.floor.layout.y_m[i % count]}
                              : (floor_point){(float)random_within(&dice, 5), (float)random_within(&dice, 5)};
        place_layer(sound_path_through(points, 4, 3 * SECOND, seed % 2, (panning_style){0, (float)(3 + seed % 3 * 3)}));
        render(count, 3 * SECOND + SECOND / 4);
        for (int frame = 0; frame < 3 * SECOND + SECOND / 4; frame += 16) {
            double power = 0;
            for (int i = 0; i < count; i++) power += pow(heard[i][frame] / LEVEL, 2);
            if (fabs(in_db(sqrt(power))) > 1) fail_msg("seed %u: the power is %g at frame %d", seed, power, frame);
        }
        for (int i = 0; i < count; i++) assert_at_most(largest_step(i, 3 * SECOND + SECOND / 4), 1e-3);
    }
}

/* A speaker that still has the state before must not be contradicted, or two would differ for a moment. */
static void steering_changes_nothing_before_its_frame_and_glides_to_the_target(void **unused) {
    (void)unused;
    static float before[LENGTH];
    add_output(0, 0);
    add_output(8, 0);
    place_layer(sound_path_through((floor_point[]){{0, 1}, {8, 1}}, 2, 2 * SECOND, true, PANNING_USUAL));
    for (int move = 0; move < 40; move++) {
        const int frame = SECOND / 2 + move * SECOND / 20, since = frame - SECOND / 4;
        render(1, frame);
        memcpy(before, heard[0], sizeof before);
        sound_path_steer(&music.floor.paths[0], since, frame,
                         timeline_age_at(&music.timeline.entries[music.timeline.count - 1], frame),
                         (floor_point){(float)move / 5, move < 39 ? 1 : 0}, SECOND / 10);
        render(1, frame);
        for (int i = since + 512; i < frame - 512; i += 7) assert_at_most(fabsf(heard[0][i] - before[i]), 2e-3);
    }
    render(2, 3 * SECOND);
    assert_at_most(in_db(heard[0][3 * SECOND - 1] / heard[1][3 * SECOND - 1]), -30);
}

static void a_cue_has_its_attack_on_its_frame_on_its_outputs_alone(void **unused) {
    (void)unused;
    enum { START = 12345 };
    music.over.cues[music.over.cue_count++] = (cue){BANK_ID, 0, START, START + CUE_FRAMES, 5, {0}};
    render(3, SECOND);
    for (int output = 0; output < 3; output++) {
        assert_at_most(fabs(heard[output][START] - (output == 1 ? 0 : LEVEL)), ROUNDING);
        assert_true(heard[output][START - SONG_JOIN_FRAMES - 1] == 0 && heard[output][START + CUE_FRAMES] == 0);
    }
}

static void a_cue_adds_to_the_music_and_fades_when_it_is_cut(void **unused) {
    (void)unused;
    enum { START = 1000, CUT = START + CUE_FRAMES / 2 };
    music.seats.places[0].mode = SEATS_BUILD_UP;
    music.over.cues[music.over.cue_count++] = (cue){BANK_ID, 0, START, CUT, UINT64_MAX, {0}};
    render(1, SECOND);
    assert_at_most(fabs(heard[0][START] - 2 * LEVEL) + fabs(heard[0][CUT] - LEVEL), ROUNDING);
    assert_at_most(fabs(heard[0][CUT - CUE_CUT_FRAMES / 2] - LEVEL * (1 + sqrt(0.5))), 0.02);
    assert_at_most(largest_step(0, SECOND), 2.0 / SONG_JOIN_FRAMES);
}

static void a_scene_covers_the_music_and_gives_it_back(void **unused) {
    (void)unused;
    called_scene *called = &music.over.scenes[music.over.scene_count++];
    music.seats.places[0].mode = SEATS_BUILD_UP;
    *called = (called_scene){song_place_entry(song_place_top(&song, 1, 0, 0, 0), SECOND / 2), 3 * SECOND, SECOND / 2};
    called->entry.overlap_frames = SECOND / 2;
    render(1, LENGTH - SECOND);
    assert_at_most(fabs(heard[0][SECOND / 4] - LEVEL) + fabs(heard[0][2 * SECOND] + LEVEL), ROUNDING);
    /* Half way through each fade, the two are equally loud. */
    assert_at_most(fabsf(heard[0][3 * SECOND / 4]) + fabsf(heard[0][11 * SECOND / 4]), 0.002);
    assert_at_most(fabs(heard[0][3 * SECOND - 1] - LEVEL), 0.01);
    assert_at_most(largest_step(0, LENGTH - SECOND), 1e-3);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)
    const struct CMUnitTest tests[] = {
        TEST(a_loudspeaker_at_twice_the_distance_is_softer_by_the_rolloff),
        TEST(width_spreads_a_sound_that_stands_on_a_loudspeaker),
        TEST(both_channels_of_a_pair_get_the_same_and_share_its_power),
        TEST(power_is_constant_and_gains_are_smooth_on_any_path_and_layout),
        TEST(steering_changes_nothing_before_its_frame_and_glides_to_the_target),
        TEST(a_cue_has_its_attack_on_its_frame_on_its_outputs_alone),
        TEST(a_cue_adds_to_the_music_and_fades_when_it_is_cut),
        TEST(a_scene_covers_the_music_and_gives_it_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
