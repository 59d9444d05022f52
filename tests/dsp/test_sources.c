/* Engines, sprites and the limit on voices. */
#include "tests/dsp/studio.h"
#include "tests/support/random.h"

enum { TENTH = SONG_RATE / 10 };

/* Where in a sample of the ramp bank a car straight ahead is, `frames` later. */
static double frame_after(soundscape *scape, float speed_share, bool throttle, int frames, sound_name name) {
    soundscape_set_cars(scape, &(sound_car){0, {.y_m = -0.2F}, speed_share, .throttle = throttle}, 1);
    studio_render(frames);
    return studio_frame_of(studio_render(1)[0] * M_SQRT2) - scape->bank->regions[name].start;
}

static void the_throttle_enters_the_samples_at_the_cars_speed(void **unused) {
    (void)unused;
    soundscape *scape = studio_device(studio_ramp_bank(), soundscape_defaults());
    assert_near(frame_after(scape, 0, false, TENTH, SOUND_IDLE), TENTH, 1);
    for (int quarter = 0; quarter <= 4; quarter++) {
        const float speed = (float)quarter / 4, coasting = 0.2F + 0.8F * speed;
        assert_near(frame_after(scape, speed, true, TENTH, SOUND_ACCELERATION), speed * 3 * SONG_RATE + TENTH, 1);
        assert_near(frame_after(scape, coasting, false, TENTH, SOUND_REV_DOWN),
                    (1 - coasting) * STUDIO_SHORT_FRAMES + TENTH, 1);
    }
    assert_near(frame_after(scape, 0, false, 3 * STUDIO_SHORT_FRAMES, SOUND_IDLE), TENTH + 1, 1);
}

static void top_speed_loops_from_5_to_9_seconds_until_the_car_stalls(void **unused) {
    (void)unused;
    soundscape *scape = studio_device(studio_ramp_bank(), soundscape_defaults());
    assert_near(frame_after(scape, 1, true, 5 * SONG_RATE, SOUND_ACCELERATION), 8 * SONG_RATE, 1);
    assert_near(frame_after(scape, 1, true, 2 * SONG_RATE - 1, SOUND_ACCELERATION), 6 * SONG_RATE, 1);
    assert_near(frame_after(scape, 1, true, 12 * SONG_RATE - 1, SOUND_ACCELERATION), 6 * SONG_RATE, 1);
    assert_near(frame_after(scape, 0, true, TENTH, SOUND_ACCELERATION), TENTH, 1);
}

/* At the highest pitch, with a trap at the end of each guard. */
static void any_driving_stays_smooth_and_within_the_engines_samples(void **unused) {
    (void)unused;
    sound_bank *bank = studio_tone_bank(0);
    for (int name = 1; name <= SOUND_COUNTDOWN; name++) bank->samples[bank->regions[name].start - 2] = NAN;
    soundscape_settings settings = soundscape_defaults();
    settings.space.sound_speed_mps = 0.001;
    soundscape *scape = studio_device(bank, settings);
    random_source chance = random_from_seed(2);
    for (int step = 0; step < 2000; step++) {
        const float speed = (float)pow(random_share(&chance), 8);
        const sound_car car = {7, {.y_m = -0.2F, .y_mps = 0.01F}, speed, .throttle = random_below(&chance, 4) == 0};
        soundscape_set_cars(scape, &car, 1);
        const int frames = step ? 1 + random_below(&chance, 3000) : TENTH;
        const float *out = studio_render(frames);
        for (int i = 0; step && i < frames; i++) assert_near(out[2 * i] / STUDIO_LEVEL, 0.85, 0.151);
        assert_at_most(studio_largest_step(out, frames), STUDIO_LEVEL / 100);
    }
}

static void each_car_has_its_own_pitch_and_fades_when_it_goes(void **unused) {
    (void)unused;
    static const double HZ[] = {1000, 1090, 920, 1045, 880, 1135, 960, 1180};
    soundscape *scape = studio_device(studio_tone_bank(1000), soundscape_defaults());
    sound_car cars[8];
    for (int id = 0; id < 8; id++) cars[id] = studio_car(id, 0, 1);
    soundscape_set_cars(scape, cars, 8);
    studio_render(TENTH);
    const float *out = studio_render(2 * TENTH);
    for (int id = 0; id < 8; id++)
        assert_near(studio_amplitude(out, 0, 2 * TENTH, HZ[id]), STUDIO_LEVEL / 4 / M_SQRT2, 1e-4);

    soundscape_set_cars(studio_device(studio_tone_bank(0), soundscape_defaults()), cars, 1);
    studio_render(TENTH);
    soundscape_set_cars(scape, NULL, 0);
    out = studio_render(TENTH);
    assert_near(out[0], STUDIO_LEVEL / 4 / M_SQRT2, 1e-3);
    assert_at_most(studio_largest_step(out, TENTH), 1e-4);
    assert_true(out[2 * SONG_RATE / 50] == 0);
}

static void the_driver_hears_a_quiet_engine_wherever_the_car_is(void **unused) {
    (void)unused;
    soundscape *scape = studio_device(studio_tone_bank(0), soundscape_defaults());
    soundscape_set_listeners(scape, (sound_listener[]){STUDIO_LISTENER, {.at.x_m = 1}}, 2);
    sound_car cars[] = {studio_car(0, 90, 1), studio_car(0, 90, 1)};
    soundscape_set_cars(scape, cars, 1);
    assert_true(studio_largest_step(studio_render(TENTH), TENTH) == 0);
    cars[1].own = true;
    soundscape_set_cars(scape, cars, 2);
    const float *out = studio_render(TENTH) + 2 * SONG_RATE / 50;
    assert_near(studio_db(hypotf(out[0], out[1]) / STUDIO_LEVEL), -10, 0.01);
    assert_true(out[0] == out[1]);
}

static void a_sprite_starts_on_its_frame_at_any_rate(void **unused) {
    (void)unused;
    static const double RATES_HZ[] = {8000, 44100, 48000, 192000};
    static float out[2 * 192000];
    static soundscape scape;
    const sound_bank *bank = studio_tone_bank(0);
    const double origin = 30.0 * 86400 * SONG_RATE;
    random_source chance = random_from_seed(3);
    for (int run = 0; run < 24; run++) {
        const double rate_hz = RATES_HZ[run % 4], step = SONG_RATE / rate_hz;
        const int start = 1 + random_below(&chance, 2000), block = 1 + random_below(&chance, 700);
        const int end = start + (int)rate_hz;
        soundscape_init(&scape, bank, rate_hz, 1, soundscape_defaults());
        soundscape_set_listeners(&scape, &(sound_listener){.mine = true}, 1);
        const sound_sprite sprite = {SOUND_COUNTDOWN + run % 6, origin + start * step, run % 8 < 4, 0, -0.1F, 0};
        assert_true(soundscape_play(&scape, sprite));
        for (int at = 0; at < end + 600; at += block) soundscape_render(&scape, origin + at * step, out + at, block);
        for (int i = 0; i < start; i++) assert_true(out[i] == 0);
        /* Interpolation overshoots the edges. */
        for (int i = start; i < end - 8; i++) assert_near(out[i], STUDIO_LEVEL, STUDIO_LEVEL / 10);
        for (int i = end + 8; i < end + 600; i++) assert_true(out[i] == 0);
    }
}

static void late_cancelled_and_bad_sprites(void **unused) {
    (void)unused;
    soundscape *scape = studio_device(studio_ramp_bank(), soundscape_defaults());
    const int start = scape->bank->regions[SOUND_LAP].start;
    soundscape_play(scape, (sound_sprite){SOUND_LAP, -1000, .everywhere = true});
    assert_near(studio_frame_of(studio_render(TENTH + 1)[2 * TENTH] * M_SQRT2), start + 1000 + TENTH, 1);
    studio_render(SONG_RATE);
    soundscape_play(scape, (sound_sprite){SOUND_LAP, studio_frame() - 1000, .y_m = -0.1F});
    assert_near(studio_frame_of(studio_render(1)[0] * M_SQRT2), start, 1);
    studio_render(2 * SONG_RATE);

    for (int i = 0; i < SOUNDSCAPE_MAX_SPRITES; i++)
        assert_true(soundscape_play(scape, (sound_sprite){SOUND_LAP, studio_frame() + 10, .everywhere = true}));
    assert_false(soundscape_play(scape, (sound_sprite){.name = SOUND_LAP}));
    soundscape_cancel_sprites(scape);
    assert_false(soundscape_play(scape, (sound_sprite){.name = SOUND_IDLE}));
    assert_false(soundscape_play(scape, (sound_sprite){.name = SOUND_LAP, .frame = NAN}));
    assert_true(soundscape_play(scape, (sound_sprite){SOUND_LAP, studio_frame() - SONG_RATE / 2.0, .y_m = -0.1F}));
    assert_true(studio_largest_step(studio_render(TENTH), TENTH) == 0);
}

static bool sounds(const float *out, double hz) { return studio_amplitude(out, 0, 2 * TENTH, hz) > 1e-3; }

static void the_faintest_and_least_important_make_way(void **unused) {
    (void)unused;
    soundscape_settings settings = soundscape_defaults();
    settings.max_voices = 2;
    soundscape *scape = studio_device(studio_tone_bank(1000), settings);
    const sound_car cars[] = {studio_car(1, 0, 0.5), studio_car(2, 0, 2), studio_car(3, 0, 0.25)};
    soundscape_set_cars(scape, cars, 3);
    studio_render(TENTH);
    const float *out = studio_render(2 * TENTH);
    assert_true(sounds(out, 1090) && !sounds(out, 920) && sounds(out, 1045));
    soundscape_play(scape, (sound_sprite){SOUND_CRASH, studio_frame(), .y_m = -4});
    studio_render(TENTH);
    out = studio_render(2 * TENTH);
    assert_true(sounds(out, 1000) && !sounds(out, 1090) && sounds(out, 1045));
    studio_render(SONG_RATE);
    assert_true(sounds(studio_render(2 * TENTH), 1090));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_throttle_enters_the_samples_at_the_cars_speed),
        cmocka_unit_test(top_speed_loops_from_5_to_9_seconds_until_the_car_stalls),
        cmocka_unit_test(any_driving_stays_smooth_and_within_the_engines_samples),
        cmocka_unit_test(each_car_has_its_own_pitch_and_fades_when_it_goes),
        cmocka_unit_test(the_driver_hears_a_quiet_engine_wherever_the_car_is),
        cmocka_unit_test(a_sprite_starts_on_its_frame_at_any_rate),
        cmocka_unit_test(late_cancelled_and_bad_sprites),
        cmocka_unit_test(the_faintest_and_least_important_make_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
