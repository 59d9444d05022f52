#include "core/dsp/chebyshev.h"

#include <assert.h>
#include <math.h>

static const double PI = 3.14159265358979323846;

/* The bilinear transform of the poles at -`decay` ± j `turn`. */
static chebyshev_section pole_pair(double decay, double turn) {
    const double gain = hypot(decay, turn), loop = 1 / (1 + 2 * decay + gain * gain);
    return (chebyshev_section){(float)(2 * loop - 1), (float)(2 * gain * loop), (float)(2 * gain * loop),
                               (float)(2 * gain * gain * loop)};
}

chebyshev chebyshev_design(chebyshev_settings settings, double rate_hz) {
    const int order = settings.order;
    assert(order >= 1 && order <= CHEBYSHEV_MAX_ORDER && settings.ripple_db > 0 && settings.cutoff_hz > 0);
    const double warped = tan(PI * fmin(settings.cutoff_hz / rate_hz, CHEBYSHEV_HIGHEST_CUTOFF));
    const double spread = asinh(1 / sqrt(pow(10, settings.ripple_db / 10) - 1)) / order;
    const double decay = warped * sinh(spread), turn = warped * cosh(spread);
    chebyshev filter = {0};
    if (order % 2) filter.sections[filter.section_count++].error_to_low = (float)(2 * decay / (1 + decay));
    for (int pair = order / 2 - 1; pair >= 0; pair--) {
        const double angle = PI * (2 * pair + 1) / (2 * order);
        filter.sections[filter.section_count++] = pole_pair(decay * sin(angle), turn * cos(angle));
    }
    return filter;
}
