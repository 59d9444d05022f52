/* The one gain that keeps any combination of a song's layers from clipping. */
#pragma once

#include "song/importer/draft.h"

/* Layers that keep step with each other: one free layer, or all that are not free. */
typedef struct {
    int count;
    int layers[SONG_MAX_LAYERS];
} gain_group;

/* One segment's length of a group's stems, or of their tails. */
typedef struct {
    int arrangement, index;
    double peak; /* of the loudest combination of its layers, before they were encoded */
} gain_stretch;

/* The gain that the song would have if nothing could clip. */
double gain_wanted_db(const draft *work);

/* The codec raises peaks, and so does a DAC between samples, so the loudest stretches are decoded again from
 * `segment_folder` and measured. `stretches` are all of the group's, in order. */
bool gain_find_peak(const draft *work, const gain_group *group, const gain_stretch stretches[], int count,
                    const char *segment_folder, double *peak, failure *why);

/* The gain that keeps the peak from clipping: `wanted_db` itself, if that does. */
double gain_safe_db(double wanted_db, double peak);

void gain_settle(draft *work, double peak);
