/* Seeded tables of screens: mostly phones, some on their sides, and now and then something extreme. */
#pragma once

#include "core/race/heat.h"

static inline heat_setup seeded_heat(uint32_t seed) {
    static const screen_shape ODD[] = {{750, 340}, {820, 1100}, {1440, 800}, {120, 8000}, {8000, 120}, {120, 120}};
    dice luck = {.seed = seed ^ 0x5eed};
    heat_setup setup = {.number = 1, .phase = RACE_RUNNING, .start_frame = 1000000, .beat_frames = 24000};
    setup.rules = (race_rules){(int32_t)seed, 1 + (int)(seed % RACE_MAX_CARS), 2, (int)(seed % RACE_DIFFICULTIES)};
    setup.screen_count = (int)(seed % (TABLE_MAX_SCREENS + 1));
    for (int i = 0; i < setup.screen_count; i++) {
        setup.screens[i].width = 320 + dice_below(&luck, 120);
        setup.screens[i].height = 560 + dice_below(&luck, 340);
        if (dice_below(&luck, 10) == 0) setup.screens[i] = ODD[dice_below(&luck, seed % 5 ? 3 : 6)];
    }
    return setup;
}

static inline void lay_track(track *road, const heat_setup *setup) {
    track_generate(road, setup->screens, setup->screen_count, setup->rules.seed);
}

/* A thumb that is down two thirds of the time, and may change six times a second. */
static inline bool restless_thumb(uint32_t seed, int car, int32_t step) {
    return dice_mix(seed * RACE_MAX_CARS + car, (step + 1000 + 7 * car) / 20) % 3;
}
