#include "core/clock/dac_fit.h"

#include <math.h>

enum { SHORT_GROUPS = 10, OUTLIERS_OF_A_STEP = 3 };

static const double SHORT_GROUP_NS = 80e6, GROUP_NS = 400e6;
static const double RATE_SIGMA = 200e-6;
/* Variance that the rate gains per nanosecond: 0.02 ppm in a second. With the noise it sets the memory, 10 s or so. */
static const double RATE_WANDER = 0.02e-6 * 0.02e-6 / 1e9;
static const double FIRST_NOISE_NS = 30e3, MIN_NOISE_NS = 2e3, NOISE_LEARNING = 0.1;
static const double CLIPPED_SIGMAS = 3;
/* Smaller steps are followed without a restart; larger ones are no accident of scheduling. */
static const double MIN_STEP_NS = 150e3, CERTAIN_STEP_NS = 20e6;

void dac_fit_init(dac_fit *fit, double nominal_hz) {
    *fit = (dac_fit){.nominal_frame_ns = 1e9 / nominal_hz, .frame_ns = 1e9 / nominal_hz, .noise_ns = FIRST_NOISE_NS};
    dac_fit_restart(fit);
}

void dac_fit_restart(dac_fit *fit) { fit->group_count = -1; }

double dac_fit_leaves_ns(const dac_fit *fit, int64_t frame) {
    return fit->anchor_ns + (double)(frame - fit->anchor_frame) * fit->frame_ns;
}

bool dac_fit_is_settled(const dac_fit *fit) { return fit->group_count > 0; }

static void anchor(dac_fit *fit, int64_t frame, double leaves_ns) {
    fit->anchor_frame = frame;
    fit->anchor_ns = leaves_ns;
    fit->noise_ns = fmax(fit->noise_ns, FIRST_NOISE_NS);
    fit->time_variance = fit->noise_ns * fit->noise_ns;
    fit->covariance = 0;
    fit->rate_variance = RATE_SIGMA * RATE_SIGMA;
    fit->outlier_count = 0;
}

static void predict(dac_fit *fit, int64_t frame) {
    const double elapsed = (double)(frame - fit->anchor_frame) * fit->nominal_frame_ns;
    fit->anchor_ns = dac_fit_leaves_ns(fit, frame);
    fit->anchor_frame = frame;
    fit->time_variance += elapsed * (2 * fit->covariance + elapsed * fit->rate_variance);
    fit->covariance += elapsed * fit->rate_variance;
    fit->rate_variance += RATE_WANDER * elapsed;
}

static void correct(dac_fit *fit, double error_ns) {
    const double variance = fit->time_variance + fit->noise_ns * fit->noise_ns;
    const double limit = CLIPPED_SIGMAS * sqrt(variance), clipped = fmax(-limit, fmin(limit, error_ns));
    const int side = fabs(error_ns) < fmax(limit, MIN_STEP_NS) ? 0 : error_ns > 0 ? 1 : -1;
    fit->outlier_count = side * fit->outlier_count > 0 ? fit->outlier_count + side : side;
    if (side * fit->outlier_count >= OUTLIERS_OF_A_STEP || fabs(error_ns) > CERTAIN_STEP_NS) {
        anchor(fit, fit->anchor_frame, fit->anchor_ns + error_ns);
        return;
    }
    const double time_gain = fit->time_variance / variance, rate_gain = fit->covariance / variance;
    fit->anchor_ns += time_gain * clipped;
    fit->frame_ns += rate_gain * clipped * fit->nominal_frame_ns;
    fit->rate_variance -= rate_gain * fit->covariance;
    fit->covariance *= 1 - time_gain;
    fit->time_variance *= 1 - time_gain;
    const double noise_variance = fit->noise_ns * fit->noise_ns;
    const double seen_variance = clipped * clipped * noise_variance / variance;
    fit->noise_ns = fmax(MIN_NOISE_NS, sqrt(noise_variance + NOISE_LEARNING * (seen_variance - noise_variance)));
}

static void open_group(dac_fit *fit, int64_t frame) {
    fit->group_count += fit->group_count < SHORT_GROUPS;
    fit->group_start_frame = frame;
    fit->earliest_ns = INFINITY;
}

void dac_fit_observe(dac_fit *fit, int64_t frame, double leaves_ns) {
    if (fit->group_count < 0) {
        anchor(fit, frame, leaves_ns);
        open_group(fit, frame);
    }
    const double error_ns = leaves_ns - dac_fit_leaves_ns(fit, frame);
    if (fit->group_count == 0) {
        if (error_ns < 0) anchor(fit, frame, leaves_ns);
    } else if (error_ns < fit->earliest_ns) {
        fit->earliest_ns = error_ns;
        fit->earliest_frame = frame;
    }
    const double group_ns = (double)(frame - fit->group_start_frame) * fit->nominal_frame_ns;
    if (group_ns < (fit->group_count < SHORT_GROUPS ? SHORT_GROUP_NS : GROUP_NS)) return;
    if (fit->group_count > 0) {
        predict(fit, fit->earliest_frame);
        correct(fit, fit->earliest_ns);
    }
    open_group(fit, frame);
}

void dac_fit_observe_queue(dac_fit *fit, int64_t frame, double queued_ns, double now_ns) {
    const int64_t whole_frames = (int64_t)(queued_ns / fit->nominal_frame_ns);
    dac_fit_observe(fit, frame - whole_frames, now_ns + queued_ns - (double)whole_frames * fit->nominal_frame_ns);
}
