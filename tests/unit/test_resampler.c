/* The resampler against exact tones. */
#include <math.h>
#include <stdio.h>

#include "core/dsp/resampler.h"
#include "tests/support/check.h"

enum { OUTPUT_FRAMES = 2048, INPUT_FRAMES = OUTPUT_FRAMES * RESAMPLER_MAX_STEP + 4 * RESAMPLER_MAX_TAPS };

static resampler sinc;

/* The largest difference from the ideal output, in dB below the tone. `passes` false expects silence. */
static double error_db(double hz, double rate_hz, double ppm, int channels, int passes) {
    static float in[2][INPUT_FRAMES], out[2][OUTPUT_FRAMES];
    const double step = 48000 / rate_hz * (1 + ppm * 1e-6), start = RESAMPLER_MAX_TAPS + 0.37,
                 w = 2 * M_PI * hz / 48000;
    for (int c = 0; c < channels; c++)
        for (int i = 0; i < start + OUTPUT_FRAMES * step + RESAMPLER_MAX_TAPS; i++) in[c][i] = (float)sin(w * i + c);
    resampler_read(&sinc, (const float *[]){in[0], in[1]}, channels, start, step, (float *[]){out[0], out[1]},
                   OUTPUT_FRAMES);
    double worst = 0;
    for (int c = 0; c < channels; c++)
        for (int i = 0; i < OUTPUT_FRAMES; i++)
            worst = fmax(worst, fabs(out[c][i] - passes * sin(w * (start + i * step) + c)));
    return 20 * log10(worst);
}

static void tones_up_to_16_khz_are_within_80_db(void **state) {
    (void)state;
    static const double RATES[] = {44100, 48000, 88200, 96000, 192000};
    double worst_db = -INFINITY;
    for (size_t r = 0; r < sizeof RATES / sizeof *RATES; r++) {
        resampler_init(&sinc, 48000 / RATES[r]);
        for (int hz = 250; hz <= 16000; hz += 250)
            worst_db = fmax(worst_db, error_db(hz, RATES[r], hz % 500 ? 490 : -490, 1 + hz / 250 % 3 % 2, 1));
    }
    printf("worst error up to 16 kHz: %.1f dB\n", worst_db);
    assert_at_most(worst_db, -80);
}

static void slow_devices_keep_their_band_and_do_not_alias(void **state) {
    (void)state;
    static const double RATES[] = {8000, 16000, 22050, 32000};
    for (size_t r = 0; r < sizeof RATES / sizeof *RATES; r++) {
        resampler_init(&sinc, 48000 / RATES[r]);
        assert_at_most(error_db(0.33 * RATES[r], RATES[r], -100, 2, 1), -80);
        assert_at_most(error_db(0.54 * RATES[r], RATES[r], -100, 1, 0), -80);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tones_up_to_16_khz_are_within_80_db),
        cmocka_unit_test(slow_devices_keep_their_band_and_do_not_alias),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
