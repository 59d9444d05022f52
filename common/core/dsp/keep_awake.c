#include "core/dsp/keep_awake.h"

#include <math.h>

#include "core/dsp/limiter.h"

static const double TURN = 2 * 3.14159265358979323846;

void keep_awake_add(keep_awake *tone, bool wanted, double rate_hz, float *samples, int stride, int count) {
    if (!wanted && tone->cycles == 0) return;
    const double step = KEEP_AWAKE_HZ / rate_hz, twice_cosine = 2 * cos(TURN * step);
    const double to_zero = ceil((1 - tone->cycles) / step);
    const bool ends = !wanted && to_zero <= count;
    double now = sin(TURN * tone->cycles), before = sin(TURN * (tone->cycles - step));
    for (int i = 0; i < (ends ? (int)to_zero : count); i++) {
        samples[i * stride] = within_full_scale(samples[i * stride] + KEEP_AWAKE_PEAK * (float)now);
        const double next = twice_cosine * now - before;
        before = now;
        now = next;
    }
    tone->cycles = ends ? 0 : fmod(tone->cycles + count * step, 1);
}
