/* The sound effects, decoded: one mono signal at SONG_RATE, and where each sound lies in it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/rate.h"

/* common/web/effects.js lists these in the same order. */
typedef enum {
    SOUND_ACCELERATION,
    SOUND_REV_DOWN,
    SOUND_IDLE,
    SOUND_COUNTDOWN, /* one beep; this and the rest are sprites */
    SOUND_START,
    SOUND_SKID,
    SOUND_CRASH,
    SOUND_LAP,
    SOUND_FINISH,
    SOUND_ALARM, /* the ear test's */
    SOUND_COUNT,
    SOUND_RACE_END = SOUND_ALARM, /* the sprites before it are a race's, and come from cue banks */
} sound_name;

enum {
    SOUND_ENTRY_FRAMES = 3 * SONG_RATE, /* where a car at top speed enters the acceleration */
    SOUND_LOOP_START_FRAME = 5 * SONG_RATE,
    SOUND_LOOP_END_FRAME = 9 * SONG_RATE,
    /* Follows every region: silence after a sprite, and after an engine sound what it leads into. */
    SOUND_GUARD_FRAMES = SONG_RATE / 8,
    SOUND_BANK_MAX_FRAMES = 60 * SONG_RATE, /* before cues are added to it */
    /* A race keeps its sprites decoded, so a longer cue is cut there. Each fades at its end. */
    SOUND_MAX_SPRITE_FRAMES = 6 * SONG_RATE,
    SOUND_SPRITE_FADE_FRAMES = SONG_RATE / 50,
};

typedef struct {
    int32_t start, frames;
} sound_region;

/* One block of memory with no pointers, so that a page can copy it into WebAssembly whole. */
typedef struct {
    int32_t frames;
    sound_region regions[SOUND_COUNT];
    float samples[];
} sound_bank;

/* As the index spells them. Ends with NULL. */
extern const char *const SOUND_NAMES[];

/* Whether the region and its guard lie within the samples, and it is long enough for its use. */
bool sound_bank_holds(const sound_bank *bank, sound_name name);
