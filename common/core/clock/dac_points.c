#include "core/clock/dac_points.h"

#include <math.h>
#include <string.h>

/* For normal noise: its standard deviation over its median size, and a median's standard error over a mean's. */
static const double SIGMA_PER_MEDIAN = 1.48, MEDIAN_INEFFICIENCY = 1.25;

void dac_points_add(dac_points *points, dac_point point) {
    if (points->count && point.frame <= points->items[points->count - 1].frame) return;
    if (points->count == DAC_POINTS) memmove(points->items, points->items + 1, --points->count * sizeof point);
    points->items[points->count++] = point;
}

/* The lower of two. It sorts by itself, because qsort() may allocate. */
static double median(double *values, int count) {
    for (int i = 1; i < count; i++) {
        const double value = values[i];
        int place = i;
        for (; place > 0 && values[place - 1] > value; place--) values[place] = values[place - 1];
        values[place] = value;
    }
    return values[(count - 1) / 2];
}

static double slope_ns(dac_point from, dac_point to) {
    return (to.leaves_ns - from.leaves_ns) / (double)(to.frame - from.frame);
}

double dac_points_roughness_ns(const dac_points *points) {
    double sizes[DAC_POINTS] = {0};
    for (int i = 0; i + 2 < points->count; i++) {
        const dac_point *p = &points->items[i];
        const double between_ns = p[0].leaves_ns + slope_ns(p[0], p[2]) * (double)(p[1].frame - p[0].frame);
        sizes[i] = fabs(p[1].leaves_ns - between_ns);
    }
    return SIGMA_PER_MEDIAN * median(sizes, points->count - 2) / sqrt(1.5); /* the neighbours add half the variance */
}

double dac_points_slope_ns(const dac_points *points, double *sigma_ns) {
    double slopes[DAC_POINTS] = {0};
    const int count = points->count - 1;
    for (int i = 0; i < count; i++) slopes[i] = slope_ns(points->items[i], points->items[i + 1]);
    const double middle = median(slopes, count);
    for (int i = 0; i < count; i++) slopes[i] = fabs(slopes[i] - middle);
    *sigma_ns = MEDIAN_INEFFICIENCY * SIGMA_PER_MEDIAN * median(slopes, count) / sqrt(count);
    return middle;
}

double dac_points_chord_ns(const dac_points *points) {
    return slope_ns(points->items[0], points->items[points->count - 1]);
}

double dac_points_width_ns(const dac_points *points) {
    const dac_point first = points->items[0];
    const double slope = dac_points_chord_ns(points);
    double low_ns = 0, high_ns = 0;
    for (const dac_point *p = points->items; p < points->items + points->count; p++) {
        const double off_ns = p->leaves_ns - first.leaves_ns - slope * (double)(p->frame - first.frame);
        low_ns = fmin(low_ns, off_ns);
        high_ns = fmax(high_ns, off_ns);
    }
    return high_ns - low_ns;
}
