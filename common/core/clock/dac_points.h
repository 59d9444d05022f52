/* A card's latest few timestamps. Their roughness and slope are by medians, which a step or a stray does not move. */
#pragma once

#include <stdint.h>

enum { DAC_POINTS = 16 };

typedef struct {
    int64_t frame;
    double leaves_ns;
} dac_point;

typedef struct {
    int count;
    dac_point items[DAC_POINTS]; /* oldest first */
} dac_points;

/* The oldest makes way. One that is not after the last is ignored. */
void dac_points_add(dac_points *points, dac_point point);

/* The standard deviation of each from the line between its neighbours. Needs three. */
double dac_points_roughness_ns(const dac_points *points);

/* Nanoseconds a frame, and its standard error. Needs three. */
double dac_points_slope_ns(const dac_points *points, double *sigma_ns);

/* Nanoseconds a frame from the first to the last. Needs two. */
double dac_points_chord_ns(const dac_points *points);

/* Of the band along that line that holds them all. */
double dac_points_width_ns(const dac_points *points);
