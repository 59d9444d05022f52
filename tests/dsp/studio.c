#include "tests/dsp/studio.h"

#include <complex.h>
#include <stdlib.h>

enum {
    BANK_FRAMES = 1 + SOUND_LOOP_END_FRAME + (SOUND_COUNT - 1) * STUDIO_SHORT_FRAMES + SOUND_COUNT * SOUND_GUARD_FRAMES,
    MAX_FRAMES = 20 * SONG_RATE,
};

static soundscape device;
static double next_frame;

static sound_bank *lay_out(void) {
    static sound_bank *bank;
    if (!bank) bank = calloc(1, sizeof *bank + BANK_FRAMES * sizeof *bank->samples);
    if (!bank) abort();
    bank->frames = 1;
    for (int name = 0; name < SOUND_COUNT; name++) {
        const int frames = name == SOUND_ACCELERATION ? SOUND_LOOP_END_FRAME : STUDIO_SHORT_FRAMES;
        bank->regions[name] = (sound_region){bank->frames, frames};
        bank->frames += frames + SOUND_GUARD_FRAMES;
    }
    return bank;
}

sound_bank *studio_tone_bank(double hz) {
    sound_bank *bank = lay_out();
    for (int name = 0; name < SOUND_COUNT; name++) {
        const sound_region region = bank->regions[name];
        for (int i = 0; i < region.frames + SOUND_GUARD_FRAMES; i++) {
            const bool silent = i >= region.frames && name >= SOUND_COUNTDOWN;
            bank->samples[region.start + i] = silent ? 0 : (float)(STUDIO_LEVEL * cos(2 * M_PI * hz * i / SONG_RATE));
        }
    }
    return bank;
}

sound_bank *studio_ramp_bank(void) {
    sound_bank *bank = lay_out();
    for (int i = 0; i < bank->frames; i++) bank->samples[i] = (float)i / (2 * BANK_FRAMES);
    return bank;
}

double studio_frame_of(double sample) { return sample * 2 * BANK_FRAMES; }

soundscape *studio_device(const sound_bank *bank, soundscape_settings settings) {
    assert_true(soundscape_init(&device, bank, SONG_RATE, 2, settings));
    assert_true(soundscape_set_listeners(&device, &STUDIO_LISTENER, 1));
    next_frame = 0;
    return &device;
}

sound_car studio_car(int id, double azimuth_deg, double distance_m) {
    const double azimuth = azimuth_deg * M_PI / 180;
    const sound_motion at = {.x_m = (float)(distance_m * sin(azimuth)), .y_m = (float)(-distance_m * cos(azimuth))};
    return (sound_car){id, at, .speed_share = 1, .throttle = true};
}

const float *studio_render(int frames) {
    static float out[2 * MAX_FRAMES];
    assert_at_most(frames, MAX_FRAMES);
    soundscape_render(&device, next_frame, out, frames);
    next_frame += frames;
    return out;
}

double studio_frame(void) { return next_frame; }

double studio_amplitude(const float *stereo, int side, int frames, double hz) {
    double complex sum = 0;
    for (int i = 0; i < frames; i++) sum += stereo[2 * i + side] * cexp(2 * M_PI * I * hz * i / SONG_RATE);
    return 2 * cabs(sum) / frames;
}

double studio_largest_step(const float *stereo, int frames) {
    double largest = 0;
    for (int i = 2; i < 2 * frames; i++) largest = fmax(largest, fabsf(stereo[i] - stereo[i - 2]));
    return largest;
}
