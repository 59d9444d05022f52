/* The files in stems/effects, through the loader and a soundscape. */
#include <jansson.h>
#include <stdlib.h>

#include "os/files.h"
#include "song/effects.h"
#include "tests/dsp/studio.h"

static blob index_file, audio_file;
static effects_index listed;
static sound_bank *bank;

static int load(void **unused) {
    (void)unused;
    failure why;
    if (files_read(EFFECTS_FOLDER EFFECTS_INDEX_FILE, EFFECTS_MAX_INDEX_BYTES, &index_file, &why) &&
        files_read(EFFECTS_FOLDER "effects.opus", EFFECTS_MAX_AUDIO_BYTES, &audio_file, &why) &&
        effects_parse_index(index_file.bytes, index_file.size, &listed, &why) &&
        (bank = effects_decode(&listed, audio_file.bytes, audio_file.size, &why)))
        return 0;
    print_error("%s\n", why.text);
    return 1;
}

static double power_of(const float *samples, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += (double)samples[i] * samples[i];
    return sum / count;
}

static double band_power(const float *stereo, int frames, int low_hz, int high_hz) {
    enum { PROBES = 40 };
    double sum = 0;
    for (int i = 0; i < PROBES; i++)
        sum += pow(studio_amplitude(stereo, 0, frames, low_hz + (high_hz - low_hz) * (i + 0.5) / PROBES), 2);
    return sum * (high_hz - low_hz) / PROBES;
}

static void every_sound_is_loud_enough_and_within_a_phones_band(void **unused) {
    (void)unused;
    enum { FRAMES = SONG_RATE / 4 };
    static float windowed[2 * FRAMES];
    for (int name = 0; name < SOUND_COUNT; name++) {
        const float *samples = bank->samples + bank->regions[name].start;
        const int frames = bank->regions[name].frames;
        for (int i = 0; i < frames; i++) assert_at_most(fabsf(samples[i]), 0.95);
        assert_near(10 * log10(power_of(samples, frames)), -20, 8);
        for (int i = 0; i < FRAMES; i++) windowed[2 * i] = samples[i] * (float)pow(sin(M_PI * i / FRAMES), 2);
        const double outside = band_power(windowed, FRAMES, 0, 200) + band_power(windowed, FRAMES, 9000, 24000);
        assert_at_most(10 * log10(outside / (power_of(windowed, 2 * FRAMES) * 4 * SONG_RATE / FRAMES)), -25);
        if (name < SOUND_COUNTDOWN) continue;
        assert_at_most(-35, 10 * log10(power_of(samples, SONG_RATE / 50)));
        assert_at_most(power_of(samples + frames, SOUND_GUARD_FRAMES), 1e-8);
    }
}

/* Round the seam, the output is the loop's own start. */
static void check_loop(bool throttle, int seam_frame, const float *loop_start) {
    enum { FRAMES = SONG_RATE / 10 };
    const sound_car car = {0, {.y_m = -0.2F}, throttle ? 1 : 0, .throttle = throttle};
    soundscape_set_cars(studio_device(bank, soundscape_defaults()), &car, 1);
    const float *out = studio_render(seam_frame + FRAMES) + 2 * seam_frame;
    float error[FRAMES];
    for (int i = 0; i < FRAMES; i++) error[i] = out[2 * i] * (float)M_SQRT2 - loop_start[i];
    assert_at_most(10 * log10(power_of(error, FRAMES) / power_of(loop_start, FRAMES)), -18);
}

static void the_engines_loops_have_no_seam(void **unused) {
    (void)unused;
    check_loop(true, 6 * SONG_RATE, bank->samples + bank->regions[SOUND_ACCELERATION].start + SOUND_LOOP_START_FRAME);
    check_loop(false, bank->regions[SOUND_IDLE].frames, bank->samples + bank->regions[SOUND_IDLE].start);
}

enum { PHONES = 8, WINDOWS = 36, WINDOWS_PER_SECOND = 25 };

/* Adds what one of a row of phones plays of a passing car. Phone -1 has the car to itself, at rest in front of it. */
static void add_energy(int phone, double rate_hz, int block_frames, double energy[WINDOWS]) {
    static soundscape scape;
    sound_listener row[PHONES];
    for (int i = 0; i < PHONES; i++) row[i] = (sound_listener){{.x_m = 0.075F * (float)i}, 0, i == phone, 0, 1};
    assert_true(soundscape_init(&scape, bank, rate_hz, 2, soundscape_defaults()));
    assert_true(soundscape_set_listeners(&scape, phone < 0 ? &STUDIO_LISTENER : row, phone < 0 ? 1 : PHONES));
    const sound_motion start = {.y_m = -0.02F, .x_mps = phone < 0 ? 0 : 0.36F};
    for (int frame = 0; frame < rate_hz * WINDOWS / WINDOWS_PER_SECOND; frame += block_frames) {
        float out[1024][2];
        const sound_car car = {0, sound_motion_after(start, (float)(frame / rate_hz)), 1, .throttle = true};
        soundscape_set_cars(&scape, &car, 1);
        soundscape_render(&scape, frame / rate_hz * SONG_RATE, (float *)out, block_frames);
        for (int i = 0; i < block_frames; i++) {
            const int window = (int)((frame + i) * WINDOWS_PER_SECOND / rate_hz);
            if (window < WINDOWS) energy[window] += power_of(out[i], 2) / rate_hz;
        }
    }
}

static void an_engine_keeps_its_level_along_a_row_of_phones(void **unused) {
    (void)unused;
    double alone[WINDOWS] = {0}, together[WINDOWS] = {0}, worst_db = 0;
    add_energy(-1, SONG_RATE, 256, alone);
    for (int phone = 0; phone < PHONES; phone++)
        add_energy(phone, phone % 2 ? 44100 : 48000, 128 * (1 + phone), together);
    for (int i = 1; i < WINDOWS; i++) worst_db = fmax(worst_db, fabs(10 * log10(together[i] / alone[i])));
    print_message("the total is within %.2f dB\n", worst_db);
    assert_at_most(worst_db, 1);
}

static void check_refusal(const char *changes, const char *reason) {
    json_t *root = json_loads(index_file.bytes, 0, NULL);
    json_t *patch = json_loads(changes, 0, NULL);
    json_object_update_recursive(root, patch);
    char *text = json_dumps(root, 0);
    effects_index index;
    failure why = {0};
    if (effects_parse_index(text, strlen(text), &index, &why))
        assert_null(effects_decode(&index, audio_file.bytes, audio_file.size, &why));
    if (!strstr(why.text, reason)) fail_msg("%s gave \"%s\"", changes, why.text);
    free(text);
    json_decref(patch);
    json_decref(root);
}

static void damaged_files_are_refused_with_the_cause(void **unused) {
    (void)unused;
    check_refusal("{\"version\": 2}", "version 1");
    check_refusal("{\"audio\": \"../x\"}", "\"audio\"");
    check_refusal("{\"audio\": \"00000000000000000000000000000000\"}", "does not match");
    check_refusal("{\"frames\": 2000000000}", "\"frames\"");
    check_refusal("{\"frames\": 2000000}", "length");
    check_refusal("{\"regions\": 3}", "missing");
    check_refusal("{\"regions\": {\"lap\": {\"start\": 2000000}}}", "\"lap\"");
    check_refusal("{\"regions\": {\"acceleration\": {\"frames\": 100}}}", "too short");
    effects_index index = listed;
    failure why;
    assert_false(effects_parse_index(index_file.bytes, index_file.size / 2, &index, &why));
    for (size_t size = 10; size < audio_file.size; size *= 10) {
        index.audio = hash_of(audio_file.bytes, size);
        assert_null(effects_decode(&index, audio_file.bytes, size, &why));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sound_is_loud_enough_and_within_a_phones_band),
        cmocka_unit_test(the_engines_loops_have_no_seam),
        cmocka_unit_test(an_engine_keeps_its_level_along_a_row_of_phones),
        cmocka_unit_test(damaged_files_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, load, NULL);
}
