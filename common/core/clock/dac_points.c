#include "core/clock/dac_points.h"

#include <math.h>
#include <string.h>

/* For normal noise: its standard deviation over its median size, and a median's standard error over a mean's. */
static const double SIGMA_PER_MEDIAN = 1.48, MEDIAN_INEFFICIENCY = 1.25;
/* A point counts e times less for each this much that it lies behind the edge. A browser's timer is about as coarse. */
static const double EDGE_SOFTNESS_NS = 300e3;
static const double EDGE_REACH = 1000e-6;
enum { EDGE_HALVINGS = 13 }; /* of that reach, which leaves a quarter of a ppm */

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

void dac_edge_add(dac_edge *edge, dac_point point) {
    if (edge->count == DAC_EDGE_POINTS) {
        memmove(edge->items, edge->items + 1, --edge->count * sizeof point);
        memmove(edge->starts_run, edge->starts_run + 1, edge->count * sizeof(bool));
    }
    edge->starts_run[edge->count] = false;
    edge->items[edge->count++] = point;
}

void dac_edge_start_run(dac_edge *edge, int count) {
    if (count < edge->count) edge->starts_run[edge->count - count] = true;
}

double dac_edge_leaves_ns(const dac_edge *edge, int64_t frame) {
    return edge->anchor.leaves_ns + (double)(frame - edge->anchor.frame) * edge->frame_ns;
}

/* Lays the line on the soft minimum of a run. Returns how far the points that bear it lie after the run's middle, in
 * frames and times their number: more than 0 if the line is too steep. */
static double lay_line(dac_edge *edge, const dac_point *run, int count) {
    edge->anchor = run[0];
    for (int i = 1; i < count; i++)
        if (run[i].leaves_ns < dac_edge_leaves_ns(edge, run[i].frame)) edge->anchor = run[i];
    double weights = 0, weighted_frames = 0, frames = 0;
    for (int i = 0; i < count; i++) {
        const double weight = exp((dac_edge_leaves_ns(edge, run[i].frame) - run[i].leaves_ns) / EDGE_SOFTNESS_NS);
        weights += weight;
        weighted_frames += weight * (double)(run[i].frame - run[0].frame);
        frames += (double)(run[i].frame - run[0].frame);
    }
    edge->anchor.leaves_ns -= EDGE_SOFTNESS_NS * log(weights / count);
    return count * weighted_frames / weights - frames;
}

void dac_edge_fit(dac_edge *edge, double guessed_frame_ns) {
    double step_ns = EDGE_REACH * guessed_frame_ns, tilt = 0;
    edge->frame_ns = guessed_frame_ns;
    for (int halving = 0; halving < EDGE_HALVINGS; halving++, step_ns /= 2) {
        if (halving) edge->frame_ns -= copysign(step_ns, tilt);
        tilt = 0;
        for (int first = 0, end = 1; end <= edge->count; end++) {
            if (end < edge->count && !edge->starts_run[end]) continue;
            tilt += lay_line(edge, edge->items + first, end - first);
            first = end;
        }
    }
}
