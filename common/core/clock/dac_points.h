/* A card's latest timestamps, and lines through them that a step or a stray does not move. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { DAC_POINTS = 16, DAC_EDGE_POINTS = 160 };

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

/* A longer history of timestamps that err only on the late side, and the line along their early edge. A step starts a
 * new run of points. All runs share the slope, since a step does not change the crystal. */
typedef struct {
    int count;
    dac_point items[DAC_EDGE_POINTS]; /* oldest first */
    bool starts_run[DAC_EDGE_POINTS];
    dac_point anchor; /* on the line of the last run */
    double frame_ns;
} dac_edge;

/* The oldest makes way. */
void dac_edge_add(dac_edge *edge, dac_point point);

/* The last `count` points came after a step. */
void dac_edge_start_run(dac_edge *edge, int count);

/* Finds the line, with a slope within 1,000 ppm of `guessed_frame_ns`. Needs one point. */
void dac_edge_fit(dac_edge *edge, double guessed_frame_ns);

double dac_edge_leaves_ns(const dac_edge *edge, int64_t frame);
