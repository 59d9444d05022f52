/* The rear filter, pan, distance and Doppler, in a soundscape's output. */
#include "tests/dsp/studio.h"

enum { TENTH = SONG_RATE / 10 };

/* Of both sides together, once it has settled, against STUDIO_LEVEL. `hz` is a multiple of 10. */
static double gain_db(const sound_bank *bank, soundscape_settings settings, double azimuth_deg, double hz) {
    const sound_car car = studio_car(0, azimuth_deg, settings.space.near_m);
    soundscape_set_cars(studio_device(bank, settings), &car, 1);
    studio_render(2 * TENTH);
    const int frames = fmod(hz, 10) == 0 ? TENTH : SONG_RATE;
    const float *out = studio_render(frames);
    return studio_db(hypot(studio_amplitude(out, 0, frames, hz), studio_amplitude(out, 1, frames, hz)) / STUDIO_LEVEL);
}

static void the_default_filter_is_a_two_pole_with_resonance_1(void **unused) {
    (void)unused;
    static const double TABLE[][2] = {{100, 0.01},   {1000, 0.64},   {1737, 1.25},   {2456, 0},
                                      {4000, -7.58}, {8000, -21.73}, {16000, -41.11}};
    for (size_t i = 0; i < sizeof TABLE / sizeof *TABLE; i++)
        assert_near(gain_db(studio_tone_bank(TABLE[i][0]), soundscape_defaults(), 180, TABLE[i][0]), TABLE[i][1], 0.01);
}

static double attenuation_db(chebyshev_settings filter, double hz) {
    const double w = tan(M_PI * hz / SONG_RATE) / tan(M_PI * filter.cutoff_hz / SONG_RATE);
    const double c = w <= 1 ? cos(filter.order * acos(w)) : cosh(filter.order * acosh(w));
    return 10 * log10(1 + (pow(10, filter.ripple_db / 10) - 1) * c * c);
}

static void every_order_follows_the_closed_form(void **unused) {
    (void)unused;
    static const double HZ[] = {50, 190, 230, 700, 1500, 2200, 2450, 2700, 3500, 6000, 11000, 13000, 20000};
    static const chebyshev_settings SHAPES[] = {{0, 1.249, 2456}, {0, 0.1, 12000}, {0, 3, 800}, {0, 0.5, 200}};
    soundscape_settings settings = soundscape_defaults();
    for (size_t i = 0; i < sizeof HZ / sizeof *HZ; i++) {
        const sound_bank *bank = studio_tone_bank(HZ[i]);
        for (size_t k = 0; k < CHEBYSHEV_MAX_ORDER * sizeof SHAPES / sizeof *SHAPES; k++) {
            chebyshev_settings filter = SHAPES[k / CHEBYSHEV_MAX_ORDER];
            filter.order = 1 + (int)(k % CHEBYSHEV_MAX_ORDER);
            settings.space.rear_filter = filter;
            const double expected = attenuation_db(filter, 0) - attenuation_db(filter, HZ[i]);
            const double measured = gain_db(bank, settings, 180, HZ[i]);
            if (expected > -90)
                assert_near(measured, expected, 0.05);
            else
                assert_at_most(measured, -89);
        }
    }
}

static void only_what_is_out_of_view_is_filtered(void **unused) {
    (void)unused;
    const sound_bank *bank = studio_tone_bank(8000);
    soundscape_settings settings = soundscape_defaults();
    for (int side = -1; side <= 1; side += 2) {
        assert_near(gain_db(bank, settings, side * 56.9, 8000), 0, 0.01);
        assert_near(gain_db(bank, settings, side * 58.5, 8000), -6.5, 1);
        assert_near(gain_db(bank, settings, side * 60.1, 8000), -21.73, 0.01);
    }
    settings.space.field_of_view_deg = 200;
    assert_near(gain_db(bank, settings, 99, 8000), 0, 0.01);
    assert_near(gain_db(bank, settings, 104, 8000), -21.73, 0.01);
    settings.space.field_of_view_deg = 360;
    assert_near(gain_db(bank, settings, 180, 8000), 0, 0.01);
}

static void a_sudden_turn_makes_no_click(void **unused) {
    (void)unused;
    const double hz = 1000, tone_step = STUDIO_LEVEL * 2 * M_PI * hz / SONG_RATE;
    const sound_bank *bank = studio_tone_bank(hz);
    soundscape *scape = studio_device(bank, soundscape_defaults());
    const sound_car car = studio_car(0, 0, 0.2);
    soundscape_set_cars(scape, &car, 1);
    sound_listener listener = STUDIO_LISTENER;
    for (int turn = 0; turn < 40; turn++) {
        const float *out = studio_render(1001);
        const float last[] = {out[2000], out[2001]};
        listener.heading_rad += 2;
        soundscape_set_listeners(scape, &listener, 1);
        out = studio_render(1000);
        assert_at_most(studio_largest_step(out, 1000), 1.12 * tone_step);
        for (int side = 0; side < 2; side++) assert_near(out[side], last[side], 1.12 * tone_step);
    }
}

static void pan_keeps_the_power_and_distance_halves_the_level(void **unused) {
    (void)unused;
    const sound_bank *bank = studio_tone_bank(0);
    const soundscape_settings settings = soundscape_defaults();
    for (int azimuth = 0; azimuth < 360; azimuth += 15)
        for (int halves = 1; halves <= 16; halves *= 2) {
            const float heading_deg = 30;
            const sound_car car = studio_car(0, (float)azimuth + heading_deg, settings.space.near_m * halves / 2);
            soundscape *scape = studio_device(bank, settings);
            sound_listener listener = STUDIO_LISTENER;
            listener.heading_rad = heading_deg * (float)M_PI / 180;
            soundscape_set_listeners(scape, &listener, 1);
            soundscape_set_cars(scape, &car, 1);
            studio_render(TENTH);
            const float *out = studio_render(1);
            const double level = hypotf(out[0], out[1]);
            assert_near(level / STUDIO_LEVEL, fmin(1, 2.0 / halves), 1e-4);
            assert_near(pow(out[1] / level, 2) - pow(out[0] / level, 2), sin(azimuth * M_PI / 180), 1e-4);
        }
}

static double heard_hz(float car_y_mps, float listener_y_mps) {
    soundscape_settings settings = soundscape_defaults();
    settings.space.sound_speed_mps = 343;
    settings.space.near_m = 200;
    soundscape *scape = studio_device(studio_tone_bank(1000), settings);
    sound_listener listener = STUDIO_LISTENER;
    listener.at.y_mps = listener_y_mps;
    sound_car car = studio_car(0, 0, 100);
    car.at.y_mps = car_y_mps;
    soundscape_set_listeners(scape, &listener, 1);
    soundscape_set_cars(scape, &car, 1);
    const float *out = studio_render(SONG_RATE);
    int rises = 0;
    for (int i = 1; i < SONG_RATE; i++) rises += out[2 * i - 2] < 0 && out[2 * i] >= 0;
    return rises;
}

static void motion_shifts_the_pitch(void **unused) {
    (void)unused;
    assert_near(heard_hz(0, 0), 1000, 1);
    assert_near(heard_hz(40, 0), 1000 * 343.0 / (343 - 40), 1);
    assert_near(heard_hz(-40, 0), 1000 * 343.0 / (343 + 40), 1);
    assert_near(heard_hz(0, -40), 1000 * (343.0 + 40) / 343, 1);
}

/* At 3 kHz, straight lines between samples would leave -43 dB. */
static void interpolation_is_cubic(void **unused) {
    (void)unused;
    const sound_car car = studio_car(1, 0, 0.2);
    soundscape_set_cars(studio_device(studio_tone_bank(3000), soundscape_defaults()), &car, 1);
    studio_render(TENTH);
    const float *out = studio_render(TENTH);
    double power = 0;
    for (int i = 0; i < TENTH; i++) power += pow(out[2 * i], 2) / TENTH;
    const double tone_power = pow(studio_amplitude(out, 0, TENTH, 3270), 2) / 2;
    assert_at_most(10 * log10(fabs(power - tone_power) / power), -58);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_filter_is_a_two_pole_with_resonance_1),
        cmocka_unit_test(every_order_follows_the_closed_form),
        cmocka_unit_test(only_what_is_out_of_view_is_filtered),
        cmocka_unit_test(a_sudden_turn_makes_no_click),
        cmocka_unit_test(pan_keeps_the_power_and_distance_halves_the_level),
        cmocka_unit_test(motion_shifts_the_pitch),
        cmocka_unit_test(interpolation_is_cubic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
