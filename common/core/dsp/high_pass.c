#include "core/dsp/high_pass.h"

#include <math.h>
#include <stdbool.h>

#include "core/dsp/limiter.h"

static const double PI = 3.141592653589793, DAMPING = 1.4142135623730951, GLIDE_S = 0.05;
/* In a long pause the state would sink into denormal numbers, which are slow. */
static const double FAINTEST = 1e-20;
enum { STEP_FRAMES = 32 }; /* between moves of the cut-off */

void high_pass_run(high_pass *self, double cutoff_hz, double rate_hz, float *samples, int stride, int count) {
    if (self->wet == 0) *self = (high_pass){.cutoff_hz = cutoff_hz};
    if (self->cutoff_hz == 0) return;
    const double glide = 1 / (GLIDE_S * rate_hz), wet_step = cutoff_hz > 0 ? glide : -glide;
    double tuning = 0, scale = 0;
    for (int i = 0; i < count; i++, samples += stride) {
        const bool moves = cutoff_hz > 0 && fabs(cutoff_hz - self->cutoff_hz) > 1e-3;
        if (i == 0 || (moves && i % STEP_FRAMES == 0)) {
            if (moves) self->cutoff_hz += (cutoff_hz - self->cutoff_hz) * STEP_FRAMES * glide;
            tuning = tan(PI * self->cutoff_hz / rate_hz);
            scale = 1 / (1 + tuning * (tuning + DAMPING));
        }
        const double input = *samples, high = (input - (DAMPING + tuning) * self->band - self->low) * scale;
        const double band = self->band + tuning * high;
        self->band = band + tuning * high;
        self->low += 2 * tuning * band;
        const double wet = self->wet + wet_step;
        self->wet = wet > 1 ? 1 : wet < 0 ? 0 : wet;
        *samples = within_full_scale((float)(input + self->wet * (high - input)));
    }
    if (fabs(self->band) + fabs(self->low) < FAINTEST) self->band = self->low = 0;
}
