/* The one gain that keeps any combination of a song's layers from clipping. */
#pragma once

#include "song/importer/draft.h"

/* One segment's length of an arrangement or of its tail, in all layers. */
typedef struct {
    int arrangement, index;
    double peak; /* of the loudest combination of its layers, before they were encoded */
} gain_stretch;

/* The gain that the song would have if nothing could clip. */
double gain_wanted_db(const draft *work);

/* The codec raises peaks, and so does a DAC between samples, so the loudest stretches are decoded again from
 * `segment_folder` and measured. `stretches` are all of the song's, in order. */
bool gain_find_peak(const draft *work, const gain_stretch stretches[], int count, const char *segment_folder,
                    double *peak, failure *why);

void gain_settle(draft *work, double peak);
