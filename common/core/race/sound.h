/* Turns a race into the spatial core's listeners, engines and sprites. One thread; all is real-time safe.
 *
 * A screen or a placed speaker is one of the table's listeners. A device that only drives has a listener behind each
 * of its cars, and one that only watches hears the whole track. */
#pragma once

#include "core/dsp/soundscape.h"
#include "core/race/view.h"

/* Render with soundscape_render() or soundscape_mix() on `scape`. The rest is private. */
typedef struct {
    soundscape scape;
    int32_t counted_heat; /* the one whose countdown has been cued, or -1 */
    struct {
        int32_t laps;
        bool off, skids;
        double noisy_frame; /* of its latest skid */
    } heard[RACE_MAX_CARS];
} race_sound;

/* As soundscape_init(). The race is on the first two outputs. */
bool race_sound_init(race_sound *self, const sound_bank *bank, double rate_hz, int outputs);

/* Plays from another bank, whose engines must lie where they did. False, with nothing changed, while a sprite of the
 * old one is sounding. */
bool race_sound_change_bank(race_sound *self, const sound_bank *bank);

/* Call it before each block, whose first frame is heard at `frame`. Bit n of `thumbs` is the throttle of car n as
 * this device has it now. */
void race_sound_follow(race_sound *self, const race_view *view, double frame, unsigned thumbs);
