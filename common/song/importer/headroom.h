/* The highest peak that any combination of layers reaches. At each sample, that is the sum of all layers that swing
 * the same way. */
#pragma once

#include <stdint.h>

#include "song/importer/stereo.h"

/* One segment's stretch of an arrangement. Zeroed to begin with, and for one thread at a time. */
typedef struct {
    int layers_added;
    int32_t *sums; /* only until the last layer is in; whole numbers, so that the order of adding changes nothing */
    double peak;   /* once it is */
} headroom;

/* `frames` is NULL for a silent layer. */
void headroom_add(headroom *stretch, const stereo *frames, int count, int layer_count);

void headroom_free(headroom *stretch);
