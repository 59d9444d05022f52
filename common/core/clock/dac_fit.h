/* Local time against a sound card's frames. Real-time safe; one thread.
 *
 * A driver's word on when a frame will leave errs mostly on the late side: its pointer moves in steps, and the
 * thread may be held up before it reads the clock. So a Kalman filter follows the earliest of each group of
 * timestamps. It learns how noisy those are, from microseconds on a bare card to milliseconds in a browser, and the
 * noisier they are, the longer it averages and the larger a step must be before it follows. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/clock/dac_points.h"

typedef struct {
    double rate_sigma;  /* how far off a crystal is likely to be, as a share */
    double min_step_ns; /* smaller steps are followed as any other error is */
    /* No observation is ever early, and many in each group are nearly on time. So a step is plain to see, and is
     * followed sooner. */
    bool has_edge;
} dac_habits;

typedef struct {
    dac_habits habits;
    double nominal_frame_ns;
    double frame_ns; /* local nanoseconds from one frame to the next */
    int64_t anchor_frame;
    double anchor_ns;
    double time_variance, covariance, rate_variance;

    /* The noise of a group's earliest timestamp is the largest of these. */
    double rough_ns;  /* from one group to the next */
    double miss_ns;   /* from the fit */
    double swing_ns;  /* of steps that were soon taken back */
    double spread_ns; /* from a group's earliest timestamp to its mean */

    int group_count; /* since the last restart, up to a few; -1 before any observation */
    int64_t group_start_frame;
    dac_point earliest;
    double group_error_ns; /* the sum */
    int group_size;
    dac_points recent;

    /* A run is the groups since the last step. */
    int run_length;
    double trusted_frame_ns; /* of the last run that was long */
    int outlier_count;       /* in a row; negative for early ones */
    int steady_count;        /* of those, the last ones that are alike */
    double outlier_ns;       /* the size of the last */
    double step_ns;
    int64_t step_frame;
} dac_fit;

/* With a sound card's habits, or with others. */
void dac_fit_init(dac_fit *fit, double nominal_hz);
void dac_fit_init_with(dac_fit *fit, double nominal_hz, dac_habits habits);

/* After an underrun, which loses an unknown time. Keeps the rate and the noise. */
void dac_fit_restart(dac_fit *fit);

/* `frame` counts frames given to the card; `leaves_ns` is when the driver says that it will be heard.
 * Round a coarse timer up. */
void dac_fit_observe(dac_fit *fit, int64_t frame, double leaves_ns);

/* The same from the length of the queue before `frame`, as time at the nominal rate. Adding that to the
 * clock would be 10 us out for each 100 ppm of the crystal. */
void dac_fit_observe_queue(dac_fit *fit, int64_t frame, double queued_ns, double now_ns);

/* Needs one observation. */
double dac_fit_leaves_ns(const dac_fit *fit, int64_t frame);

/* Whether a whole group has been seen, so that one late observation cannot be the fit. */
bool dac_fit_is_settled(const dac_fit *fit);

/* How noisy the timestamps are, as a standard deviation. */
double dac_fit_noise_ns(const dac_fit *fit);

/* How far out the fit may be. It cannot include a delay that the timestamps leave out. */
double dac_fit_uncertainty_ns(const dac_fit *fit);

/* The same, for observations that are known to err only on the late side. */
double dac_fit_edge_uncertainty_ns(const dac_fit *fit);
