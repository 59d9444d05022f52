/* Distance-based amplitude panning (DBAP): how loudly each loudspeaker of any layout plays a sound at a point, so that
 * their powers add up to one. Real-time safe. */
#pragma once

#include "core/floor_point.h"

enum { PANNING_MAX_POINTS = 256 };

/* Where the loudspeakers stand. Zero has none. */
typedef struct {
    int count;
    float x_m[PANNING_MAX_POINTS], y_m[PANNING_MAX_POINTS];
} panning_layout;

typedef struct {
    float width_m;    /* the sound is taken to hang this high over the floor, which spreads it */
    float rolloff_db; /* by which a loudspeaker at twice the distance is softer */
} panning_style;

static const panning_style PANNING_USUAL = {0, 6};
static const float PANNING_MAX_WIDTH_M = 100, PANNING_MIN_ROLLOFF_DB = 1, PANNING_MAX_ROLLOFF_DB = 18;

/* Of the loudspeaker with that index. */
float panning_gain(const panning_layout *layout, int index, floor_point sound, panning_style style);

/* The least and the greatest corner of the rectangle that holds them all. There must be one. */
void panning_bounds(const panning_layout *layout, floor_point corners[2]);
