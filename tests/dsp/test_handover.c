/* Several devices render one world, each with its own rate, block size and phase. */
#include "tests/dsp/studio.h"
#include "tests/support/random.h"

enum { DEVICES = 4, MILLISECONDS = 3000, MAX_BLOCK_FRAMES = 1024, SETTLED_MS = 60 };

static const float SPACING_M = 0.075F;

typedef sound_motion route(double seconds);

typedef struct {
    double rate_hz;
    int block_frames;
    double joins_s;
} device_kind;

static const device_kind KINDS[DEVICES] = {
    {48000, 128, 0}, {44100, 1024, 0.0071}, {96000, 333, 0.0013}, {16000, 160, 0}};

static float pace_mps;

/* To and fro along the row, a little in front of it. */
static sound_motion shuttle(double seconds) {
    const double reach_m = SPACING_M * DEVICES / 2, turn = pace_mps / reach_m;
    return (sound_motion){(float)(1.5 * SPACING_M - reach_m * cos(turn * seconds)), -0.02F,
                          (float)(pace_mps * sin(turn * seconds)), 0};
}

static sound_motion tremble_on_a_border(double seconds) {
    return (sound_motion){.x_m = SPACING_M / 2 + (float)(0.0002 * sin(60 * seconds)), .y_m = -0.02F};
}

/* The device's power in each millisecond, where a car at full level has 1. The rest of the world's listeners stand
 * in a row further off. */
static void record(const sound_bank *bank, int index, device_kind kind, route *drive, double power[MILLISECONDS]) {
    static soundscape scape;
    sound_listener listeners[AUDIENCE_MAX_LISTENERS];
    for (int i = 0; i < AUDIENCE_MAX_LISTENERS; i++)
        listeners[i] = (sound_listener){{.x_m = SPACING_M * (float)i, .y_m = i < DEVICES ? 0 : 1}, 0, i == index, 0, 1};
    assert_true(soundscape_init(&scape, bank, kind.rate_hz, 2, soundscape_defaults()));
    assert_true(soundscape_set_listeners(&scape, listeners, AUDIENCE_MAX_LISTENERS));
    memset(power, 0, MILLISECONDS * sizeof *power);
    for (int frame = 0;; frame += kind.block_frames) {
        const double seconds = kind.joins_s + frame / kind.rate_hz;
        float out[MAX_BLOCK_FRAMES][2];
        soundscape_set_cars(&scape, &(sound_car){3, drive(seconds), 1, .throttle = true}, 1);
        soundscape_render(&scape, seconds * SONG_RATE, (float *)out, kind.block_frames);
        for (int i = 0; i < kind.block_frames; i++) {
            const int ms = (int)(1000 * (seconds + i / kind.rate_hz));
            if (ms >= MILLISECONDS) return;
            power[ms] = pow(hypotf(out[i][0], out[i][1]) / STUDIO_LEVEL, 2);
        }
    }
}

static void the_total_stays_within_1_db(void **unused) {
    (void)unused;
    static const float PACES_MPS[] = {0.1F, 0.3F, 0.6F, 1.2F};
    static double power[DEVICES][MILLISECONDS];
    const sound_bank *bank = studio_tone_bank(0);
    for (int pace = 0; pace < DEVICES; pace++) {
        pace_mps = PACES_MPS[pace];
        for (int i = 0; i < DEVICES; i++) record(bank, i, KINDS[(i + pace) % DEVICES], shuttle, power[i]);
        double worst_db = 0, most = 0;
        for (int ms = SETTLED_MS; ms < MILLISECONDS; ms++) {
            worst_db = fmax(worst_db, fabs(10 * log10(power[0][ms] + power[1][ms] + power[2][ms] + power[3][ms])));
            most = fmax(most, power[2][ms]);
            for (int i = 0; i < DEVICES; i++) assert_near(sqrt(power[i][ms]), sqrt(power[i][ms - 1]), 0.1);
        }
        print_message("%.1f m/s: the total is within %.2f dB\n", pace_mps, worst_db);
        assert_at_most(worst_db, 1);
        assert_at_most(0.8, most);
    }
}

static void a_late_device_plays_what_an_early_one_would(void **unused) {
    (void)unused;
    static double early[MILLISECONDS], late[MILLISECONDS];
    const sound_bank *bank = studio_tone_bank(0);
    random_source chance = random_from_seed(1);
    pace_mps = 0.3F;
    record(bank, 1, KINDS[0], shuttle, early);
    for (int run = 0; run < 12; run++) {
        const device_kind kind = {44100, 64 + random_below(&chance, 900), 1.5 * random_share(&chance)};
        record(bank, 1, kind, shuttle, late);
        for (int ms = (int)(1000 * kind.joins_s) + SETTLED_MS; ms < MILLISECONDS; ms++)
            assert_near(late[ms], early[ms], 0.05);
    }
}

static void a_sound_changes_hands_past_the_midpoint_either_way(void **unused) {
    (void)unused;
    static double left[MILLISECONDS], right[MILLISECONDS];
    const sound_bank *bank = studio_tone_bank(0);
    pace_mps = 0.3F;
    record(bank, 1, KINDS[0], shuttle, left);
    record(bank, 2, KINDS[0], shuttle, right);
    int changes = 0, alone_ms = 0;
    for (int ms = 1; ms < MILLISECONDS; ms++) {
        alone_ms += left[ms] > 0.99;
        if (left[ms] < 0.3 || (left[ms] > right[ms]) == (left[ms - 1] > right[ms - 1]) || right[ms] < 0.3) continue;
        const sound_motion at = shuttle(ms / 1000.0);
        assert_near((at.x_m - 1.5 * SPACING_M) * copysign(1, at.x_mps), 0.008, 0.002);
        changes++;
    }
    assert_int_equal(changes, 2);
    assert_at_most(250, alone_ms);
}

static void a_sound_on_a_border_does_not_flutter(void **unused) {
    (void)unused;
    static double power[MILLISECONDS];
    const sound_bank *bank = studio_tone_bank(0);
    for (int i = 0; i < DEVICES; i++) {
        record(bank, i, KINDS[i], tremble_on_a_border, power);
        for (int ms = SETTLED_MS; ms < MILLISECONDS; ms++) assert_near(power[ms], i < 2 ? 0.5 : 0, i < 2 ? 0.01 : 0);
    }
}

/* Four listeners on one device, with `outputs` shared out among them. */
static void check_split_screen(int outputs) {
    static soundscape scape;
    sound_listener listeners[DEVICES];
    for (int i = 0; i < DEVICES; i++) {
        const int first = i * outputs / DEVICES / (outputs == 2 ? 2 : 1);
        listeners[i] = (sound_listener){{.x_m = SPACING_M * (float)i}, 0, true, first, first + (outputs != DEVICES)};
    }
    assert_true(soundscape_init(&scape, studio_tone_bank(0), SONG_RATE, outputs, soundscape_defaults()));
    assert_true(soundscape_set_listeners(&scape, listeners, DEVICES));
    soundscape_set_cars(&scape, &(sound_car){0, {0, -0.02F, SPACING_M, 0}, 1, .throttle = true}, 1);
    for (int step = 1; step <= 300; step++) {
        float out[SONG_RATE / 100 * 2 * DEVICES];
        soundscape_render(&scape, 0, out, SONG_RATE / 100);
        double total = 0, nearest = 0;
        const sound_listener *owner = &listeners[(step + 50) / 100];
        for (int i = 0; i < outputs; i++) {
            total += pow(out[i] / STUDIO_LEVEL, 2);
            if (i == owner->left_output || i == owner->right_output) nearest += pow(out[i] / STUDIO_LEVEL, 2);
        }
        if (step > 5) assert_near(total, 1, 0.03);
        if (step % 100 == 0) assert_near(nearest, 1, 1e-3);
    }
}

static void listeners_share_outputs_or_have_their_own(void **unused) {
    (void)unused;
    check_split_screen(2);
    check_split_screen(DEVICES);
    check_split_screen(2 * DEVICES);
}

static void bad_listeners_change_nothing(void **unused) {
    (void)unused;
    soundscape *scape = studio_device(studio_tone_bank(0), soundscape_defaults());
    sound_listener many[AUDIENCE_MAX_LISTENERS + 1] = {0};
    assert_false(soundscape_set_listeners(scape, many, AUDIENCE_MAX_LISTENERS + 1));
    for (int i = 0; i <= AUDIENCE_MAX_MINE; i++) many[i].mine = true;
    assert_false(soundscape_set_listeners(scape, many, AUDIENCE_MAX_MINE + 1));
    assert_false(soundscape_set_listeners(scape, &(sound_listener){.mine = true, .right_output = 2}, 1));
    assert_false(soundscape_set_listeners(scape, &(sound_listener){.at.x_m = NAN}, 1));
    const sound_car cars[] = {studio_car(0, 90, 0.2),
                              studio_car(-1, 0, 0),
                              studio_car(SOUNDSCAPE_MAX_CARS, 0, 0),
                              studio_car(1, 0, INFINITY),
                              {.id = 2, .speed_share = NAN}};
    soundscape_set_cars(scape, cars, 5);
    studio_render(SONG_RATE / 10);
    assert_near(studio_render(1)[1], STUDIO_LEVEL, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_total_stays_within_1_db),
        cmocka_unit_test(a_late_device_plays_what_an_early_one_would),
        cmocka_unit_test(a_sound_changes_hands_past_the_midpoint_either_way),
        cmocka_unit_test(a_sound_on_a_border_does_not_flutter),
        cmocka_unit_test(listeners_share_outputs_or_have_their_own),
        cmocka_unit_test(bad_listeners_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
