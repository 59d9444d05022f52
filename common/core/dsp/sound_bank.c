#include "core/dsp/sound_bank.h"

#include <stddef.h>

const char *const SOUND_NAMES[] = {"acceleration", "rev-down", "idle",   "countdown", "start", "skid",
                                   "crash",        "lap",      "finish", "alarm",     NULL};
_Static_assert(sizeof SOUND_NAMES / sizeof *SOUND_NAMES == SOUND_COUNT + 1, "a name for every sound");

bool sound_bank_holds(const sound_bank *bank, sound_name name) {
    const sound_region region = bank->regions[name];
    const int shortest = name == SOUND_ACCELERATION ? SOUND_LOOP_END_FRAME
                         : name < SOUND_COUNTDOWN   ? SOUND_GUARD_FRAMES
                                                    : 1;
    /* Interpolation reads one frame back. */
    return region.start >= 1 && region.frames >= shortest &&
           (int64_t)region.start + region.frames + SOUND_GUARD_FRAMES <= bank->frames;
}
