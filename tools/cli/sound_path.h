/* The way that a sound takes round a listener, as `tutti spatialise` is told it. */
#pragma once

#include "core/dsp/placement.h"

enum { SOUND_PATH_MAX_POINTS = 1000 };

typedef struct {
    double seconds, azimuth_deg, distance_m;
} sound_path_point;

typedef struct {
    int count;
    sound_path_point points[SOUND_PATH_MAX_POINTS]; /* earliest first */
} sound_path;

/* From the values of the options, of which `points` or `azimuth` is NULL. A mistake ends the program. */
void sound_path_read(sound_path *path, const char *points, const char *azimuth, const char *distance);

/* Azimuth and distance run in straight lines between the points, and rest before the first and after the last. */
sound_motion sound_path_motion(const sound_path *path, double seconds);
