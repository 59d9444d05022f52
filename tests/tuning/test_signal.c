/* Listens to what a speaker plays while it is measured. */
#include <math.h>

#include "core/dsp/fft.h"
#include "core/music/requests.h"
#include "tests/support/check.h"
#include "tests/support/made_song.h"

enum { START = 10 * SONG_RATE, FRAMES = 5 * SONG_RATE, SIZE = 8192, TONE_HZ = 1200 };

static song_shape shape;
static scene shown;
static player output;
static float music[FRAMES], heard[FRAMES];

/* A second of a tone, and a second of rest. */
static double tone(const song_shape *of, int arrangement, int layer, int channel, int64_t frame) {
    (void)of, (void)arrangement, (void)layer, (void)channel;
    const double swell = sin(M_PI * (double)frame / SONG_RATE);
    return swell > 0 ? 0.3 * swell * sin(2 * M_PI * TONE_HZ * (double)frame / SONG_RATE) : 0;
}

static void play(float *out, int block_frames) {
    player_init(&output, SONG_RATE, 1);
    for (int at = 0; at < FRAMES; at += block_frames)
        player_render(&output, &shown, 1e9 * (START + at) / SONG_RATE, 1e9 / SONG_RATE, out + at, block_frames);
}

static int set_up(void **state) {
    (void)state;
    shape = made_song_shape(120, 4, 2, 1, 1);
    shown = (scene){.music = made_song_score(1)};
    shown.music.effects_gain = 1;
    made_song_shelve(&shown.held, &shape, 1, tone);
    request_song(&shown.music.timeline, &shape, -SONG_RATE);
    request_play(&shown.music.timeline, 0);
    play(music, 480);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    made_song_clear(&shown.held);
    return 0;
}

/* Leaves in `heard` all that is not the music. */
static void hear_signal(tuning_signal signal) {
    shown.music.tuning = (tuning_cue){0, START, START + FRAMES, signal, {7}};
    play(heard, 480);
    for (int i = 0; i < FRAMES; i++) heard[i] -= music[i];
}

static double level_db(const float *samples, double from_s, double to_s) {
    double energy = 1e-30;
    for (int i = (int)(from_s * SONG_RATE); i < to_s * SONG_RATE; i++) energy += samples[i] * samples[i];
    return 10 * log10(energy / (to_s - from_s) / SONG_RATE);
}

static double band_db(const float *samples, double at_s, double from_hz, double to_hz) {
    static float twiddles[SIZE / 2], real[SIZE], imaginary[SIZE], work[2 * SIZE];
    double energy = 1e-30;
    fft_prepare(twiddles, SIZE);
    for (int i = 0; i < SIZE; i++) {
        real[i] = samples[(int)(at_s * SONG_RATE) + i] * (float)pow(sin(M_PI * i / SIZE), 2);
        imaginary[i] = 0;
    }
    fft_forward(twiddles, SIZE, real, imaginary, work);
    for (int bin = (int)(from_hz * SIZE / SONG_RATE); bin < to_hz * SIZE / SONG_RATE; bin++)
        energy += real[bin] * real[bin] + imaginary[bin] * imaginary[bin];
    return 10 * log10(energy);
}

static void a_hidden_signal_stays_20_db_below_the_music_and_rests_with_it(void **state) {
    (void)state;
    for (tuning_signal signal = TUNING_MASKED; signal <= TUNING_RISING; signal++) {
        hear_signal(signal);
        for (int second = 0; second < 5; second += 2) {
            const double below_db = level_db(music, second, second + 1) - level_db(heard, second, second + 1);
            assert_at_most(20, below_db);
            assert_at_most(below_db, 22);
        }
        assert_at_most(level_db(heard, 1.05, 1.95), -120);
    }
}

static void it_lies_around_the_music_or_above_14_khz_until_it_rises(void **state) {
    (void)state;
    hear_signal(TUNING_MASKED);
    const double tone_db = band_db(music, 4.4, 1000, 1400);
    assert_at_most(band_db(heard, 4.4, 4000, 14000), tone_db - 60);
    assert_at_most(band_db(heard, 4.4, 14000, 24000), tone_db - 29);
    assert_at_most(band_db(heard, 4.4, 0, 700), tone_db - 45);
    hear_signal(TUNING_RISING);
    assert_at_most(band_db(heard, 0.4, 4000, 14000), tone_db - 60);
    assert_at_most(band_db(heard, 4.4, 4000, 7700), tone_db - 60);
    assert_at_most(tone_db - 30, band_db(heard, 4.4, 8000, 14000));
}

static void it_is_the_same_in_blocks_of_any_size(void **state) {
    (void)state;
    static float other[FRAMES];
    hear_signal(TUNING_RISING);
    play(other, 100);
    for (int i = SONG_RATE / 10; i < FRAMES; i++) assert_at_most(fabsf(other[i] - music[i] - heard[i]), 1e-4);
}

static void a_loud_signal_obeys_the_volume_and_its_hush_ends_by_itself(void **state) {
    (void)state;
    const double levels[SONG_MAX_LAYERS] = {100};
    shown.music.tuning = (tuning_cue){START + 4 * SONG_RATE, START, START + 2 * SONG_RATE, TUNING_ALOUD, {7}};
    play(heard, 480);
    assert_at_most(fabs(level_db(heard, 0.1, 1.9) + 20), 0.2);
    assert_at_most(level_db(heard, 2.01, 3.8), -120);
    assert_at_most(fabs(level_db(heard, 4, 5) - level_db(music, 4, 5)), 0.01);
    score_set_gains(&shown.music, 50, 100, levels);
    play(heard, 480);
    assert_at_most(fabs(level_db(heard, 0.1, 1.9) + 32), 0.2);
    score_set_gains(&shown.music, 100, 0, levels);
    for (shown.music.tuning.signal = TUNING_ALOUD; shown.music.tuning.signal <= TUNING_RISING;
         shown.music.tuning.signal++) {
        play(heard, 480);
        assert_at_most(level_db(heard, 0, 5), -200);
    }
}

static void a_measured_delay_plays_early_at_once_and_without_a_click(void **state) {
    (void)state;
    enum { CHANGE = SONG_RATE / 2, EARLY = 1003 };
    player_init(&output, SONG_RATE, 1);
    player_render(&output, &shown, 1e9 * START / SONG_RATE, 1e9 / SONG_RATE, heard, CHANGE);
    shown.music.routes.measured_frames[0] = EARLY;
    shown.revision++;
    player_render(&output, &shown, 1e9 * (START + CHANGE) / SONG_RATE, 1e9 / SONG_RATE, heard + CHANGE, CHANGE);
    assert_at_most(band_db(heard, 0.42, 3000, 24000), band_db(heard, 0.42, 1000, 1400) - 70);
    for (int i = CHANGE + SONG_RATE / 40; i < 2 * CHANGE; i++) assert_at_most(fabsf(heard[i] - music[i + EARLY]), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_hidden_signal_stays_20_db_below_the_music_and_rests_with_it, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(it_lies_around_the_music_or_above_14_khz_until_it_rises, set_up, tear_down),
        cmocka_unit_test_setup_teardown(it_is_the_same_in_blocks_of_any_size, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_loud_signal_obeys_the_volume_and_its_hush_ends_by_itself, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_measured_delay_plays_early_at_once_and_without_a_click, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
