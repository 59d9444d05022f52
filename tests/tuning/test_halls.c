/* The survey against the truth in a few simulated halls. score_halls.c tries thousands. */
#include <stdio.h>

#include "core/dsp/fft.h"
#include "os/files.h"
#include "tests/support/check.h"
#include "tests/tuning/hall.h"

/* Seeds below this were looked at while the method was worked out. */
enum { FIRST_SEED = 5000 };

static void twelve_are_found_within_a_tenth_of_a_millisecond_in_six_seconds(void **state) {
    (void)state;
    for (unsigned seed = FIRST_SEED; seed < FIRST_SEED + (getenv("TUTTI_LONG") ? 10 : 2); seed++) {
        const hall room = hall_at_random(seed, 12);
        const hall_result result = hall_measure(&room);
        assert_at_most(result.total_s, 6);
        for (int i = 0; i < room.speaker_count; i++) {
            assert_int_equal(result.report.findings[i].verdict, VERDICT_SURE);
            assert_at_most(fabs(hall_error_ms(&room, &result, i) - hall_common_error_ms(&room, &result, 0)), 0.1);
            assert_at_most(-0.7, cos(result.report.findings[i].phase) * (room.speakers[i].reversed ? -1 : 1));
        }
    }
}

/* Guests far below the others, whom the low band alone does not find. */
static void a_faint_late_guest_among_twelve_is_found_under_the_bundled_song(void **state) {
    (void)state;
    imported_song music;
    assert_true(import_song(BUNDLED_SONG, &music, &(failure){0}));
    for (unsigned seed = FIRST_SEED; seed < FIRST_SEED + (getenv("TUTTI_LONG") ? 4 : 1); seed++) {
        hall room = hall_with_late_guest(seed, 12, &music);
        room.speakers[0].level_db = -35;
        room.rate_hz = 48000;
        const hall_result result = hall_measure(&room);
        assert_true(result.report.findings[0].verdict >= VERDICT_ROUGH);
        assert_at_most(fabs(hall_error_ms(&room, &result, 0) - hall_common_error_ms(&room, &result, 1)), 0.5);
        assert_at_most(result.total_s, 15);
    }
    import_free(&music);
}

static hall plain_hall(int speaker_count) {
    hall room = {speaker_count, speaker_count, .decay_s = 0.4, .talk_db = -20, .rate_hz = 48000, .seed = 1};
    for (int i = 0; i < speaker_count; i++)
        room.speakers[i] = (hall_speaker){.delay_ms = 40,
                                          .level_db = -20,
                                          .low_hz = 50,
                                          .high_hz = 20000,
                                          .resonance_hz = 3000,
                                          .echo_ms = 6,
                                          .echo_db = -100,
                                          .tail_db = -100};
    return room;
}

static void the_level_is_the_gain_at_any_rate_delay_and_trim(void **state) {
    (void)state;
    hall room = plain_hall(2);
    room.for_levels = true;
    room.speakers[0].delay_ms = 500;
    room.speakers[1].delay_ms = -150;
    room.speakers[1].offset_ms = 700;
    room.speakers[1].level_db = -26;
    for (int rate_hz = SURVEY_MIN_RATE; rate_hz <= SURVEY_MAX_RATE; rate_hz *= 12) {
        room.rate_hz = rate_hz;
        const hall_result result = hall_measure(&room);
        for (int i = 0; i < room.speaker_count; i++) {
            assert_int_equal(result.report.findings[i].verdict, VERDICT_SURE);
            assert_at_most(fabs(hall_error_ms(&room, &result, i)), 0.1);
            assert_at_most(fabs(result.report.findings[i].level_db - room.speakers[i].level_db), 0.25);
        }
    }
}

/* A loop of noise with nothing at all above `top_hz`, as a song in `folder`. */
static void import_dull_song(const char *folder, double top_hz, imported_song *music) {
    enum { SIZE = 65536 };
    static float twiddles[SIZE / 2], real[SIZE], imaginary[SIZE], work[2 * SIZE];
    static struct {
        char riff[4];
        uint32_t size;
        char wave_fmt[8];
        uint32_t format_size;
        uint16_t format, channels;
        uint32_t rate, bytes_per_second;
        uint16_t frame_bytes, bits;
        char data[4];
        uint32_t data_size;
        float samples[4 * SIZE];
    } wav = {"RIFF", sizeof wav - 8, "WAVEfmt ", 16, 3, 1, SONG_RATE, 4 * SONG_RATE, 4, 32, "data", 16 * SIZE, {0}};
    random_source dice = random_from_seed(1);
    for (int bin = 0; bin < SIZE; bin++) {
        const double hz = (double)bin * SONG_RATE / SIZE, phase = random_within(&dice, M_PI);
        const double amplitude = hz > 200 && hz < top_hz ? 0.12 / sqrt(top_hz) : 0;
        real[bin] = (float)(amplitude * cos(phase));
        imaginary[bin] = (float)(amplitude * sin(phase));
    }
    fft_prepare(twiddles, SIZE);
    fft_inverse(twiddles, SIZE, real, imaginary, work);
    for (int i = 0; i < 4 * SIZE; i++) wav.samples[i] = real[i % SIZE];
    char path[100];
    snprintf(path, sizeof path, "%s/%.0f.wav", folder, top_hz);
    assert_true(files_write(path, &wav, sizeof wav, FILES_CACHE, &(failure){0}));
    assert_true(import_song(path, music, &(failure){0}));
}

/* The signal is then best heard in a narrow band just above the music, which rings before each arrival. */
static void ringing_under_dull_music_is_not_taken_for_the_direct_sound(void **state) {
    (void)state;
    char folder[] = "/tmp/tutti-halls-XXXXXX";
    assert_non_null(mkdtemp(folder));
    setenv("XDG_CACHE_HOME", folder, 1);
    for (int top_hz = 1500; top_hz <= 4000; top_hz += 2500) {
        imported_song music;
        import_dull_song(folder, top_hz, &music);
        for (unsigned seed = 1; seed <= 4; seed++) {
            hall room = plain_hall(4);
            room.song = &music;
            room.seed = seed;
            room.talk_db = -120;
            room.has_no_hiss = true;
            for (int i = 0; i < room.speaker_count; i++) room.speakers[i].delay_ms += 0.05 * seed * i;
            const hall_result result = hall_measure(&room);
            for (int i = 0; i < room.speaker_count; i++) assert_at_most(fabs(hall_error_ms(&room, &result, i)), 0.1);
            assert_at_most(result.total_s, 5);
        }
        import_free(&music);
    }
    files_remove_tree(folder);
    unsetenv("XDG_CACHE_HOME");
}

/* In a quiet room, the whine is all that there is to hear in the hush before the signals and after them. */
static void a_whine_in_a_quiet_room_spoils_nothing(void **state) {
    (void)state;
    for (int whine_hz = 1000; whine_hz <= 5000; whine_hz += 4000) {
        hall room = plain_hall(4);
        room.talk_db = -120;
        room.has_no_hiss = true;
        room.whine_hz = whine_hz;
        const hall_result result = hall_measure(&room);
        for (int i = 0; i < room.speaker_count; i++) {
            assert_int_equal(result.report.findings[i].verdict, VERDICT_SURE);
            assert_at_most(fabs(hall_error_ms(&room, &result, i)), 0.1);
        }
        assert_at_most(result.total_s, 2.5);
    }
}

static void what_cannot_be_trusted_is_not_called_sure(void **state) {
    (void)state;
    hall room = plain_hall(5);
    room.speakers[0].level_db = -80;
    room.speakers[1].echo_db = 21;
    room.speakers[1].level_db = -10;
    room.speakers[2].step_ms = -4;
    room.speakers[2].level_db = -32;
    room.speakers[3].drift_ppm = 1500; /* carried at half a metre a second */
    room.speakers[3].level_db = -30;
    const hall_result result = hall_measure(&room);
    assert_int_equal(result.report.findings[0].verdict, VERDICT_UNHEARD);
    assert_int_equal(result.report.findings[1].verdict, VERDICT_ROUGH);
    assert_int_equal(result.report.findings[2].verdict, VERDICT_UNSTEADY);
    assert_int_not_equal(result.report.findings[3].verdict, VERDICT_SURE);
    assert_int_equal(result.report.findings[4].verdict, VERDICT_SURE);
}

static round_fault fault_of(float sample, bool has_gap) {
    static float second[SURVEY_MIN_RATE];
    survey *ear = survey_init(calloc(1, survey_bytes(SURVEY_MIN_RATE)), SURVEY_MIN_RATE);
    const round_report *report = NULL;
    for (int i = 0; i < SURVEY_MIN_RATE; i++) second[i] = i % 2 ? sample : -sample;
    survey_begin(ear, &(tuning_round){0, SONG_RATE / 2, false, 1, {{1, 0}}, false});
    for (int seconds = 0; !report || !report->is_final; seconds++) {
        survey_hear(ear, second, SURVEY_MIN_RATE, seconds * SONG_RATE);
        if (has_gap) survey_note_gap(ear);
        report = survey_look(ear);
    }
    assert_int_equal(report->findings[0].verdict, VERDICT_UNHEARD);
    const round_fault fault = report->fault;
    free(ear);
    return fault;
}

static void a_faulty_recording_is_named(void **state) {
    (void)state;
    assert_int_equal(fault_of(0, false), FAULT_SILENT);
    assert_int_equal(fault_of(NAN, false), FAULT_SILENT);
    assert_int_equal(fault_of(1, false), FAULT_CLIPPED);
    assert_int_equal(fault_of(0.1F, true), FAULT_LOST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twelve_are_found_within_a_tenth_of_a_millisecond_in_six_seconds),
        cmocka_unit_test(a_faint_late_guest_among_twelve_is_found_under_the_bundled_song),
        cmocka_unit_test(the_level_is_the_gain_at_any_rate_delay_and_trim),
        cmocka_unit_test(ringing_under_dull_music_is_not_taken_for_the_direct_sound),
        cmocka_unit_test(a_whine_in_a_quiet_room_spoils_nothing),
        cmocka_unit_test(what_cannot_be_trusted_is_not_called_sure),
        cmocka_unit_test(a_faulty_recording_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
