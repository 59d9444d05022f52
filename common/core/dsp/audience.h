/* The world's listeners, and which of them hears a sound.
 *
 * A sound belongs to its nearest listener, and is shared by power only while it changes hands. The shares depend on
 * nothing but where it is and how it moves, so devices agree without a word, whenever they joined. */
#pragma once

#include <stdbool.h>

#include "core/dsp/placement.h"

enum { AUDIENCE_MAX_LISTENERS = 256, AUDIENCE_MAX_MINE = 4 };

typedef struct {
    sound_motion at;   /* see placement.h for the axes */
    float heading_rad; /* clockwise; 0 faces up the screen */
    bool mine;         /* this device renders for it, on these outputs: */
    int left_output;
    int right_output; /* the same as the left for mono */
} sound_listener;

/* Listeners with the same outputs share one, and a sound that passes between them stays one voice. */
typedef struct {
    int left_output, right_output;
} output_pair;

typedef struct {
    int count, pair_count;
    viewpoint listeners[AUDIENCE_MAX_LISTENERS];
    int pair_of[AUDIENCE_MAX_LISTENERS]; /* -1 for another device's */
    output_pair pairs[AUDIENCE_MAX_MINE];
} audience;

/* What one pair of outputs gets of a sound. */
typedef struct {
    float left_power, right_power, muffled_power;
} pair_share;

/* False, with nothing changed, past a limit, for an output that the device lacks or for a number that is not finite. */
bool audience_set(audience *self, const sound_listener *listeners, int count, int outputs);

/* Moves the listeners on by their velocities. */
void audience_advance(audience *self, float seconds);

/* Adds to the share of each pair. Returns the Doppler pitch, which is the same on every device. */
float audience_hear(const audience *self, const acoustics *air, sound_motion sound, pair_share shares[]);

bool sound_motion_is_finite(sound_motion motion);
