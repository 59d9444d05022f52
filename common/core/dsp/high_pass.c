#include "core/dsp/high_pass.h"

#include <math.h>
#include <stdbool.h>

#include "core/dsp/limiter.h"

static const double PI = 3.141592653589793, DAMPING = 1.4142135623730951, GLIDE_S = 0.05;
/* In a long pause the state would sink into denormal numbers, which are slow. */
static const double FAINTEST = 1e-20;
enum { STEP_FRAMES = 32 }; /* between moves of the cut-off */

/* A state-variable filter, multiplied out so that its feedback waits on only three operations a frame. */
static void filter(high_pass *self, double rate_hz, double wet_step, float *samples, int stride, int count) {
    const double tuning = tan(PI * self->cutoff_hz / rate_hz), scale = 1 / (1 + tuning * (tuning + DAMPING));
    const double band_to_high = -(DAMPING + tuning) * scale;
    const double error_to_band = 2 * tuning * scale, band_to_band = 1 + 2 * tuning * band_to_high;
    const double error_to_low = tuning * error_to_band, band_to_low = tuning * (1 + band_to_band);
    double band = self->band, low = self->low, wet = self->wet;
    const bool fades = wet < 1 || wet_step < 0;
    for (int i = 0; i < count; i++, samples += stride) {
        const double input = *samples, error = input - low, high = error * scale + band * band_to_high;
        low = (low + band * band_to_low) + error * error_to_low;
        band = band * band_to_band + error * error_to_band;
        if (fades) wet = wet + wet_step > 1 ? 1 : wet + wet_step < 0 ? 0 : wet + wet_step;
        *samples = within_full_scale((float)(fades ? input + wet * (high - input) : high));
    }
    *self = (high_pass){self->cutoff_hz, wet, band, low};
}

void high_pass_run(high_pass *self, double cutoff_hz, double rate_hz, float *samples, int stride, int count) {
    if (self->wet == 0) *self = (high_pass){.cutoff_hz = cutoff_hz};
    if (self->cutoff_hz == 0) return;
    const double glide = 1 / (GLIDE_S * rate_hz);
    for (int done = 0, frames; done < count; done += frames) {
        const bool moves = cutoff_hz > 0 && fabs(cutoff_hz - self->cutoff_hz) > 1e-3;
        if (moves) self->cutoff_hz += (cutoff_hz - self->cutoff_hz) * STEP_FRAMES * glide;
        frames = moves && count - done > STEP_FRAMES ? STEP_FRAMES : count - done;
        filter(self, rate_hz, cutoff_hz > 0 ? glide : -glide, samples + done * stride, stride, frames);
    }
    if (fabs(self->band) + fabs(self->low) < FAINTEST) self->band = self->low = 0;
}
