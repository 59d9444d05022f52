#include "core/dsp/panning.h"

#include <math.h>
#include <stdint.h>

#include "core/dsp/vector.h"

/* So that a sound that passes right over a loudspeaker changes its gains smoothly. */
static const float LEAST_WIDTH_M = 0.05F;

typedef int32_t whole_vector __attribute__((vector_size(sizeof(vector))));

/* To within 0.03 dB, since powf() for every loudspeaker would cost more than the mixing. The base must be from 2^-40
 * to 2^40, and the exponent within 3. Both steps read a float's bits as its logarithm, and correct that by a parabola.
 */
static vector power_of(vector base, float exponent) {
    const whole_vector bits = (whole_vector)base;
    const vector mantissa = (vector)((bits & 0x7fffff) | 0x3f800000) - 1;
    const vector logarithm = __builtin_convertvector((bits >> 23) - 127, vector) + mantissa +
                             mantissa * (1 - mantissa) * (0.4226F - 0.1563F * mantissa);
    const vector raised = logarithm * exponent + 127;
    const whole_vector whole = __builtin_convertvector(raised, whole_vector);
    const vector part = raised - __builtin_convertvector(whole, vector);
    return (vector)(whole << 23) * (1 + part - part * (1 - part) * (0.3048F + 0.0782F * part));
}

static vector weigh(const panning_layout *layout, int first, floor_point sound, panning_style style) {
    const vector x = vector_load(layout->x_m + first) - sound.x_m, y = vector_load(layout->y_m + first) - sound.y_m;
    const vector squared = x * x + y * y + (style.width_m * style.width_m + LEAST_WIDTH_M * LEAST_WIDTH_M);
    return style.rolloff_db == PANNING_USUAL.rolloff_db
               ? 1 / squared
               : power_of(squared, -style.rolloff_db / PANNING_USUAL.rolloff_db);
}

float panning_gain(const panning_layout *layout, int index, floor_point sound, panning_style style) {
    static const whole_vector LANES = {0, 1, 2, 3};
    vector sums = {0};
    for (int first = 0; first < layout->count; first += VECTOR_WIDTH)
        sums += (vector)((whole_vector)weigh(layout, first, sound, style) & (LANES + first < layout->count));
    const float own = weigh(layout, index - index % VECTOR_WIDTH, sound, style)[index % VECTOR_WIDTH];
    return sqrtf(own / (sums[0] + sums[1] + sums[2] + sums[3]));
}

void panning_bounds(const panning_layout *layout, floor_point corners[2]) {
    corners[0] = corners[1] = (floor_point){layout->x_m[0], layout->y_m[0]};
    for (int i = 1; i < layout->count; i++) {
        corners[0] = (floor_point){fminf(corners[0].x_m, layout->x_m[i]), fminf(corners[0].y_m, layout->y_m[i])};
        corners[1] = (floor_point){fmaxf(corners[1].x_m, layout->x_m[i]), fmaxf(corners[1].y_m, layout->y_m[i])};
    }
}
