#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "song/importer/opus_coder.h"
#include "song/segment.h"

enum { GUARD = 2400, BODY = 9600, TOTAL = BODY + 2 * GUARD };

static blob encoded;
static hash name;
static song_stem stem;
static song packed;

/* One frame's shift changes these by 0.03 or more, and the codec by under 0.01. */
static double wave(int channel, int frame) { return 0.5 * sin(frame * (channel ? 0.09 : 0.06)); }

static int make_segment(void **state) {
    (void)state;
    static stereo frames[TOTAL];
    for (int i = 0; i < TOTAL; i++) frames[i] = (stereo){{(float)wave(0, i - GUARD), (float)wave(1, i - GUARD)}};
    if (!opus_coder_encode(frames, TOTAL, 2, 320, &encoded, &(failure){0})) return -1;
    name = hash_of(encoded.bytes, encoded.size);
    stem = (song_stem){2, &name};
    packed = (song){.shape = {.layer_count = 1, .arrangement_count = 1, .arrangements = {{BODY, BODY, BODY}}},
                    .guard_frames = GUARD,
                    .stems = &stem};
    return 0;
}

static int free_segment(void **state) {
    (void)state;
    free(encoded.bytes);
    return 0;
}

static void expect_wave(double gain_db) {
    const double gain = pow(10, gain_db / 20);
    segment_audio audio = {0};
    packed.gain_db = gain_db;
    assert_true(segment_decode(&packed, (segment_key){0}, encoded.bytes, encoded.size, &audio, &(failure){0}));
    assert_int_equal(audio.frames, SEGMENT_LEAD_FRAMES + BODY + SEGMENT_SPARE_FRAMES);
    for (int i = 0; i < 2 * audio.frames; i++) {
        const double expected = gain * wave(i / audio.frames, i % audio.frames - SEGMENT_LEAD_FRAMES);
        assert_true(fabs((double)audio.samples[i] / SEGMENT_FULL_SCALE - fmin(fmax(expected, -1), 1)) < 0.01 * gain);
    }
    free(audio.samples);
}

static void expect_refusal(size_t size, const char *cause) {
    failure why = {0};
    assert_false(segment_decode(&packed, (segment_key){0}, encoded.bytes, size, &(segment_audio){0}, &why));
    assert_non_null(strstr(why.text, cause));
}

static void decodes_in_place_at_the_songs_gain(void **state) {
    (void)state;
    expect_wave(0);
    expect_wave(-12);
}

static void clamps_and_does_not_wrap(void **state) {
    (void)state;
    expect_wave(12);
}

static void refuses_what_the_manifest_does_not_describe(void **state) {
    (void)state;
    stem.channels = 1;
    expect_refusal(encoded.size, "channels or length");
    stem.channels = 2;
    packed.guard_frames++;
    expect_refusal(encoded.size, "channels or length");
    expect_refusal(20, "does not match its name");
    name = hash_of(encoded.bytes, 20);
    expect_refusal(20, "not Ogg Opus");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(decodes_in_place_at_the_songs_gain, make_segment, free_segment),
        cmocka_unit_test_setup_teardown(clamps_and_does_not_wrap, make_segment, free_segment),
        cmocka_unit_test_setup_teardown(refuses_what_the_manifest_does_not_describe, make_segment, free_segment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
