/* Ducking and the limiter. */
#include "tests/dsp/studio.h"
#include "tests/support/random.h"

enum { FRAMES = 4 * SONG_RATE, BLOCK_FRAMES = 480 };

static float before[2 * FRAMES], after[2 * FRAMES];

static void fill_with_noise(double peak) {
    random_source chance = random_from_seed(4);
    for (int i = 0; i < 2 * FRAMES; i++) after[i] = before[i] = (float)random_within(&chance, peak);
}

static void mix_all(soundscape *scape) {
    for (int at = 0; at < FRAMES; at += BLOCK_FRAMES) soundscape_mix(scape, at, after + 2 * at, BLOCK_FRAMES);
}

static void the_limiter_touches_nothing_but_an_overload_and_its_release(void **unused) {
    (void)unused;
    fill_with_noise(0.899);
    for (int i = SONG_RATE; i < SONG_RATE + 1000; i++) after[2 * i] *= 5;
    after[2 * SONG_RATE + 2001] = NAN;
    mix_all(studio_device(studio_tone_bank(0), soundscape_defaults()));
    for (int i = 0; i < 2 * FRAMES; i++) assert_at_most(fabsf(after[i]), 1);
    assert_memory_equal(after, before, sizeof *after * 2 * SONG_RATE);
    assert_near(after[2 * SONG_RATE + 1999] / before[2 * SONG_RATE + 1999], 0.22, 0.01);
    assert_memory_equal(after + 3 * SONG_RATE, before + 3 * SONG_RATE, sizeof *after * 5 * SONG_RATE);
}

static void a_steady_overload_is_turned_down_and_not_distorted(void **unused) {
    (void)unused;
    for (int i = 0; i < FRAMES; i++) after[2 * i] = after[2 * i + 1] = (float)(2 * sin(2 * M_PI * 100 * i / SONG_RATE));
    limiter peaks = limiter_new(SONG_RATE, 1);
    limiter_run(&peaks, after, 2, FRAMES);
    assert_near(studio_amplitude(after + 2 * SONG_RATE, 0, SONG_RATE, 100), 0.99, 0.01);
    assert_at_most(studio_db(studio_amplitude(after + 2 * SONG_RATE, 0, SONG_RATE, 300)), -80);
}

static void music_ducks_under_a_sprite_and_comes_back_whole(void **unused) {
    (void)unused;
    soundscape *scape = studio_device(studio_tone_bank(1000), soundscape_defaults());
    for (int i = 0; i < 2 * FRAMES; i++) after[i] = 0.5F;
    soundscape_play(scape, (sound_sprite){SOUND_CRASH, SONG_RATE / 2.0, .x_m = 0.2F});
    mix_all(scape);
    assert_true(after[SONG_RATE - 2] == 0.5F && after[2 * FRAMES - 2] == 0.5F);
    assert_near(after[2 * SONG_RATE] / 0.5, 0.73, 0.02);
    for (int i = 1; i < FRAMES; i++) assert_near(after[2 * i], after[2 * i - 2], 0.003);
    assert_near(studio_amplitude(after + 2 * SONG_RATE, 1, SONG_RATE / 10, 1000), 0.27, 0.01);
}

static void a_pile_up_over_loud_music_does_not_clip(void **unused) {
    (void)unused;
    const sound_bank *bank = studio_tone_bank(700);
    for (int queues = 1; queues <= 2; queues++) {
        soundscape *scape = studio_device(bank, soundscape_defaults());
        for (int i = 0; i < 20; i++) soundscape_play(scape, (sound_sprite){SOUND_CRASH, 3360.0 * i, .y_m = -0.1F});
        fill_with_noise(1);
        float lowest_gain = 1;
        if (queues == 1) mix_all(scape);
        for (int at = 0; queues == 2 && at < FRAMES; at += BLOCK_FRAMES) {
            const float gain = soundscape_render(scape, at, after + 2 * at, BLOCK_FRAMES);
            for (int i = 2 * at; i < 2 * (at + BLOCK_FRAMES); i++) after[i] += gain * before[i];
            lowest_gain = fminf(lowest_gain, gain);
        }
        for (int i = 0; i < 2 * FRAMES; i++) assert_at_most(fabsf(after[i]), 1);
        if (queues == 2) assert_near(lowest_gain, 0.255, 0.005);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_limiter_touches_nothing_but_an_overload_and_its_release),
        cmocka_unit_test(a_steady_overload_is_turned_down_and_not_distorted),
        cmocka_unit_test(music_ducks_under_a_sprite_and_comes_back_whole),
        cmocka_unit_test(a_pile_up_over_loud_music_does_not_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
