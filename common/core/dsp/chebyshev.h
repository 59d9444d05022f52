/* A Chebyshev type I low-pass with unity gain at DC. It runs as state-variable sections, which keep their precision
 * in floats at a low cut-off, where direct forms do not. */
#pragma once

#include "core/dsp/vector.h"

enum { CHEBYSHEV_MAX_ORDER = 8, CHEBYSHEV_MAX_SECTIONS = CHEBYSHEV_MAX_ORDER / 2 };

static const double CHEBYSHEV_HIGHEST_CUTOFF = 0.49; /* of the rate; a higher one is held there */

typedef struct {
    int order;        /* 1 to CHEBYSHEV_MAX_ORDER */
    double ripple_db; /* above 0 */
    double cutoff_hz; /* the end of the ripple band */
} chebyshev_settings;

typedef struct {
    float band_to_band, error_to_band, band_to_low, error_to_low;
} chebyshev_section;

typedef struct {
    int section_count;
    chebyshev_section sections[CHEBYSHEV_MAX_SECTIONS];
} chebyshev;

chebyshev chebyshev_design(chebyshev_settings settings, double rate_hz);

/* One frame of a signal in each lane. `band` and `low` are the section's state. */
static inline vector chebyshev_run(chebyshev_section section, vector *band, vector *low, vector input) {
    const vector error = input - *low;
    /* In this order the feedback waits on three operations a frame, which sets the speed of a voice. */
    const vector next_low = (*low + *band * section.band_to_low) + error * section.error_to_low;
    const vector output = (*low + next_low) * 0.5F;
    *band = *band * section.band_to_band + error * section.error_to_band;
    *low = next_low;
    return output;
}
