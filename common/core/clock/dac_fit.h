/* Local time against a sound card's frames. Real-time safe; one thread.
 *
 * A driver's word on when a frame will leave errs on the late side: its pointer moves in steps, and the
 * thread may be held up before it reads the clock. So a Kalman filter follows the earliest of each group. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double nominal_frame_ns;
    double frame_ns; /* local nanoseconds from one frame to the next */
    int64_t anchor_frame;
    double anchor_ns;
    double time_variance, covariance, rate_variance;
    double noise_ns; /* of a group's earliest observation */

    int group_count; /* since the last restart; -1 before any observation */
    int64_t group_start_frame, earliest_frame;
    double earliest_ns; /* relative to the fit */
    int outlier_count;
} dac_fit;

void dac_fit_init(dac_fit *fit, double nominal_hz);

/* After an underrun, which loses an unknown time. Keeps the rate. */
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
