/* The one gain that keeps any combination of a song's layers from clipping. */
#pragma once

#include "song/importer/draft.h"

/* One segment's length of an arrangement or of its tail, in all layers. */
typedef struct {
    int arrangement, index;
    double peak; /* of the loudest combination of its layers, before they were encoded */
} gain_stretch;

/* Sets the song's gain. The codec raises peaks, and so does a DAC between samples, so the loudest stretches are
 * decoded again from `segment_folder` and measured. `stretches` are all of the song's, in order. */
bool gain_settle(draft *work, const gain_stretch stretches[], int count, const char *segment_folder, failure *why);
