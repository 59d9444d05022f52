#include "tools/bench/voices/scene/scene.h"

#include <stdlib.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) name
#else
#define EXPORT(name) name
#endif

static sound_bank *bank;
static soundscape scape;
static sound_car cars[SCENE_VOICES];

static float turn_rate(int id) { return 1 + 0.05F * (float)id; }

const float *EXPORT(scene_start)(void) {
    bank = calloc(1, sizeof *bank + SCENE_SAMPLE_FRAMES * sizeof *bank->samples);
    if (!bank) abort();
    bank->frames = SCENE_SAMPLE_FRAMES;
    uint32_t noise = 1;
    for (int i = 0; i < bank->frames; i++) {
        noise = noise * 1664525 + 1013904223;
        bank->samples[i] = 0.1F * ((float)noise * 0x1p-32F - 0.5F);
    }
    for (int name = 0; name < SOUND_COUNT; name++) bank->regions[name] = (sound_region){1, SOUND_LOOP_END_FRAME};

    soundscape_settings settings = soundscape_defaults();
    settings.max_voices = SCENE_VOICES;
    if (!soundscape_init(&scape, bank, SONG_RATE, 2, settings)) abort();
    soundscape_set_listeners(&scape, &(sound_listener){.mine = true, .right_output = 1}, 1);
    for (int id = 0; id < SCENE_VOICES; id++) {
        const float radius_m = 0.3F + 0.01F * (float)id;
        const sound_motion at = {.x_m = radius_m, .y_mps = 0.5F * radius_m * turn_rate(id)};
        cars[id] = (sound_car){id, at, .speed_share = (float)id / SCENE_VOICES, .throttle = true};
    }
    return bank->samples;
}

const sound_car *scene_move(void) {
    const float block_s = (float)SCENE_BLOCK_FRAMES / SONG_RATE;
    for (int id = 0; id < SCENE_VOICES; id++) {
        sound_motion *at = &cars[id].at;
        const float pull = turn_rate(id) * turn_rate(id) * block_s;
        *at = sound_motion_after(*at, block_s);
        at->x_mps -= pull * at->x_m;
        at->y_mps -= pull * at->y_m;
    }
    return cars;
}

double scene_mean_square(const float block[2 * SCENE_BLOCK_FRAMES]) {
    double sum = 0;
    for (int i = 0; i < 2 * SCENE_BLOCK_FRAMES; i++) sum += block[i] * block[i];
    return sum / (2 * SCENE_BLOCK_FRAMES);
}

double EXPORT(scene_render)(int blocks) {
    float out[2 * SCENE_BLOCK_FRAMES] = {0};
    for (int block = 0; block < blocks; block++) {
        soundscape_set_cars(&scape, scene_move(), SCENE_VOICES);
        soundscape_render(&scape, (double)block * SCENE_BLOCK_FRAMES, out, SCENE_BLOCK_FRAMES);
    }
    return scene_mean_square(out);
}

double EXPORT(scene_voice_seconds)(void) { return (double)SCENE_VOICES * SCENE_BLOCK_FRAMES / SONG_RATE; }
