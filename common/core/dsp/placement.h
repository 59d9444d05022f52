/* How a sound reaches one listener: pan, distance, Doppler and the field of view.
 * The world is flat and lies as on a screen: x runs right, y runs down, and heading 0 faces up. */
#pragma once

#include "core/dsp/chebyshev.h"

typedef struct {
    float x_m, y_m;
    float x_mps, y_mps; /* velocity */
} sound_motion;

typedef struct {
    chebyshev_settings rear_filter;
    double field_of_view_deg; /* 0 to 360, which turns the rear filter off */
    double near_m;            /* full level this close, and 6 dB less at each doubling of the distance */
    double sound_speed_mps;   /* for Doppler; INFINITY turns it off */
} spatial_settings;

/* For life-size scenes: 114°, second order at 2456 Hz with resonance 1, full level within 1 m, and real air. */
spatial_settings spatial_defaults(void);

/* The settings, in the form that is quick to use. */
typedef struct {
    float near_m, slowness, view_edge_cosine, view_blend_scale;
} acoustics;

acoustics acoustics_from(const spatial_settings *settings);

typedef struct {
    sound_motion at;
    float ahead_x, ahead_y; /* of length 1 */
} viewpoint;

/* The heading is clockwise. */
viewpoint viewpoint_from(sound_motion at, float heading_rad);

typedef struct {
    float left_power, right_power; /* they add up to 1 within near_m */
    float muffled;                 /* how much goes through the rear filter, from 0 to 1 */
    float pitch;                   /* from 1 / PLACEMENT_MAX_PITCH to PLACEMENT_MAX_PITCH */
} placement;

enum { PLACEMENT_MAX_PITCH = 2 };

placement placement_find(const acoustics *air, const viewpoint *listener, sound_motion sound);

static inline sound_motion sound_motion_after(sound_motion from, float seconds) {
    return (sound_motion){from.x_m + from.x_mps * seconds, from.y_m + from.y_mps * seconds, from.x_mps, from.y_mps};
}
