#include "core/clock/dac_fit.h"

#include <math.h>

enum { SHORT_GROUPS = 10, OUTLIERS_OF_A_STEP = 3, POINTS_TO_JUDGE = 6 };

static const double SHORT_GROUP_NS = 80e6, GROUP_NS = 400e6;
/* Most crystals are within this. A card that divides the wrong one is up to a per cent off, which its slope shows. */
static const double RATE_SIGMA = 100e-6, MAX_RATE_ERROR = 0.02;
/* Variance that the rate gains per nanosecond: 0.02 ppm in a second. With the noise it sets the memory, which is
 * about 10 s on a bare card and minutes in a browser. */
static const double RATE_WANDER = 0.02e-6 * 0.02e-6 / 1e9;
static const double FIRST_NOISE_NS = 30e3, MIN_NOISE_NS = 2e3, NOISE_LEARNING = 0.1;
static const double CLIPPED_SIGMAS = 3, SIGMAS_OF_UNCERTAINTY = 2;
/* Smaller steps are followed as any other error is. Larger ones are looked into at once. */
static const double MIN_STEP_NS = 150e3, URGENT_STEP_NS = 20e6;
/* A step that is taken back within this time was noise, which is remembered for a minute or two. */
static const double SWING_NS = 30e9, SWING_MEMORY = 0.995;

void dac_fit_init(dac_fit *fit, double nominal_hz) {
    *fit = (dac_fit){.nominal_frame_ns = 1e9 / nominal_hz,
                     .frame_ns = 1e9 / nominal_hz,
                     .rate_variance = RATE_SIGMA * RATE_SIGMA};
    dac_fit_restart(fit);
}

/* What was known of the rate is doubted again, since a wrong rate looks like a step. */
static void start_run(dac_fit *fit, int length) {
    fit->run_length = length;
    fit->rate_before_run = (dac_rate){fit->frame_ns, RATE_SIGMA * RATE_SIGMA};
    fit->outlier_count = 0;
}

void dac_fit_restart(dac_fit *fit) {
    fit->group_count = -1;
    fit->recent.count = 0;
    fit->rough_ns = fmax(fit->rough_ns, FIRST_NOISE_NS);
    fit->step_ns = 0;
    start_run(fit, 0);
}

double dac_fit_leaves_ns(const dac_fit *fit, int64_t frame) {
    return fit->anchor_ns + (double)(frame - fit->anchor_frame) * fit->frame_ns;
}

bool dac_fit_is_settled(const dac_fit *fit) { return fit->group_count > 0; }

double dac_fit_noise_ns(const dac_fit *fit) {
    return fmax(fmax(fit->rough_ns, fit->miss_ns), fmax(fit->swing_ns, MIN_NOISE_NS));
}

/* The noise counts in full: the earliest of a group is off centre by about that much, however long it is averaged. */
double dac_fit_uncertainty_ns(const dac_fit *fit) {
    const double unexplained_ns = fit->outlier_count > 1 || fit->outlier_count < -1 ? fit->outlier_ns : 0;
    return SIGMAS_OF_UNCERTAINTY * hypot(sqrt(fit->time_variance), dac_fit_noise_ns(fit)) + unexplained_ns;
}

static double error_ns(const dac_fit *fit, dac_point point) {
    return point.leaves_ns - dac_fit_leaves_ns(fit, point.frame);
}

static double square(double value) { return value * value; }

static double span_ns(const dac_fit *fit, int64_t from_frame, int64_t to_frame) {
    return (double)(to_frame - from_frame) * fit->nominal_frame_ns;
}

static void anchor(dac_fit *fit, dac_point point) {
    fit->anchor_frame = point.frame;
    fit->anchor_ns = point.leaves_ns;
    fit->time_variance = square(dac_fit_noise_ns(fit));
    fit->covariance = 0;
}

/* Returns the variance of an observation there. */
static double predict(dac_fit *fit, int64_t frame) {
    const double elapsed = span_ns(fit, fit->anchor_frame, frame);
    fit->anchor_ns = dac_fit_leaves_ns(fit, frame);
    fit->anchor_frame = frame;
    fit->time_variance += elapsed * (2 * fit->covariance + elapsed * fit->rate_variance);
    fit->covariance += elapsed * fit->rate_variance;
    fit->rate_variance += RATE_WANDER * fabs(elapsed);
    return fit->time_variance + square(dac_fit_noise_ns(fit));
}

static double clip(double value, double limit) { return fmax(-limit, fmin(limit, value)); }

static void correct(dac_fit *fit, dac_point point) {
    const double variance = predict(fit, point.frame);
    const double clipped = clip(error_ns(fit, point), CLIPPED_SIGMAS * sqrt(variance));
    const double time_gain = fit->time_variance / variance, rate_gain = fit->covariance / variance;
    fit->anchor_ns += time_gain * clipped;
    fit->frame_ns += rate_gain * clipped * fit->nominal_frame_ns;
    fit->rate_variance -= rate_gain * fit->covariance;
    fit->covariance *= 1 - time_gain;
    fit->time_variance *= 1 - time_gain;
}

/* Whether the recent points lie along a clearly different slope than `rate`, which then becomes that one. Few points
 * may agree by chance, so they must be clearer. */
static bool overrule_rate(const dac_fit *fit, dac_rate *rate) {
    if (fit->recent.count < POINTS_TO_JUDGE) return false;
    double sigma_ns;
    const double slope_ns = dac_points_slope_ns(&fit->recent, &sigma_ns), nominal_ns = fit->nominal_frame_ns;
    const double sigmas = CLIPPED_SIGMAS * (1 + square((double)DAC_POINTS / fit->recent.count) / 2);
    if (fabs(slope_ns - rate->frame_ns) < RATE_SIGMA * nominal_ns + sigmas * sigma_ns ||
        fabs(slope_ns / nominal_ns - 1) > MAX_RATE_ERROR)
        return false;
    *rate = (dac_rate){slope_ns, square(RATE_SIGMA) + square(sigma_ns / nominal_ns)};
    return true;
}

/* A young run is fitted afresh at each point, so that it owes nothing to earlier guesses at the noise and the rate.
 * It starts from the middle one of its first three points, in case one of them is a stray. */
static void refit_run(dac_fit *fit) {
    const int count = fit->run_length < fit->recent.count ? fit->run_length : fit->recent.count;
    const dac_point *run = fit->recent.items + fit->recent.count - count;
    dac_rate rate = fit->rate_before_run;
    overrule_rate(fit, &rate);
    fit->frame_ns = rate.frame_ns;
    fit->rate_variance = rate.variance;
    anchor(fit, run[0]);
    const double second = count > 1 ? error_ns(fit, run[1]) : 0, third = count > 2 ? error_ns(fit, run[2]) : 0;
    const int middle = count < 3 ? second < 0 : second * third <= 0 ? 0 : fabs(second) <= fabs(third) ? 1 : 2;
    anchor(fit, run[middle]);
    for (int i = 0; i < count; i++)
        if (i != middle) correct(fit, run[i]);
}

static void learn_noise(dac_fit *fit, double error, double variance) {
    const double noise_variance = square(dac_fit_noise_ns(fit));
    const double seen_variance = square(clip(error, CLIPPED_SIGMAS * sqrt(variance))) * noise_variance / variance;
    fit->miss_ns = sqrt(square(fit->miss_ns) + NOISE_LEARNING * (seen_variance - square(fit->miss_ns)));
    fit->swing_ns *= SWING_MEMORY;
}

/* Whether this error is the last of enough in a row that the noise does not explain. */
static bool completes_step(dac_fit *fit, double error, double variance) {
    const int side = fabs(error) < fmax(CLIPPED_SIGMAS * sqrt(variance), MIN_STEP_NS) ? 0 : error > 0 ? 1 : -1;
    const bool goes_on = side * fit->outlier_count > 0;
    fit->outlier_count = goes_on ? fit->outlier_count + side : side;
    fit->outlier_ns = goes_on ? fmin(fit->outlier_ns, fabs(error)) : fabs(error);
    return side * fit->outlier_count >= OUTLIERS_OF_A_STEP;
}

static void follow_step(dac_fit *fit, int64_t frame) {
    const double step_ns = copysign(fit->outlier_ns, fit->outlier_count);
    if (step_ns * fit->step_ns < 0 && span_ns(fit, fit->step_frame, frame) < SWING_NS)
        fit->swing_ns = fmax(fit->swing_ns, fmin(fabs(step_ns), fabs(fit->step_ns)) / 2);
    fit->step_ns = step_ns;
    fit->step_frame = frame;
    start_run(fit, OUTLIERS_OF_A_STEP);
}

static void take_point(dac_fit *fit, dac_point point) {
    dac_points_add(&fit->recent, point);
    if (fit->recent.count >= 3) {
        const double rough_ns = dac_points_roughness_ns(&fit->recent);
        fit->rough_ns = fit->recent.count < POINTS_TO_JUDGE ? fmax(fit->rough_ns, rough_ns) : rough_ns;
    }
    fit->run_length += fit->run_length <= DAC_POINTS;
    const double variance = predict(fit, point.frame), error = error_ns(fit, point);
    if (fit->recent.count > POINTS_TO_JUDGE) learn_noise(fit, error, variance);
    if (completes_step(fit, error, variance))
        follow_step(fit, point.frame);
    else if (fit->run_length > DAC_POINTS && overrule_rate(fit, &(dac_rate){fit->frame_ns, 0}))
        start_run(fit, DAC_POINTS);
    if (fit->run_length <= DAC_POINTS)
        refit_run(fit);
    else
        correct(fit, point);
}

static void open_group(dac_fit *fit, int64_t frame) {
    fit->group_count += fit->group_count < SHORT_GROUPS;
    fit->group_start_frame = frame;
    fit->earliest = (dac_point){frame, INFINITY};
}

void dac_fit_observe(dac_fit *fit, int64_t frame, double leaves_ns) {
    const dac_point point = {frame, leaves_ns};
    if (fit->group_count < 0) {
        anchor(fit, point);
        open_group(fit, frame);
    }
    if (error_ns(fit, point) < error_ns(fit, fit->earliest)) fit->earliest = point;
    const bool hurries = fit->group_count < SHORT_GROUPS || (fit->outlier_count && fit->outlier_ns > URGENT_STEP_NS);
    if (span_ns(fit, fit->group_start_frame, frame) < (hurries ? SHORT_GROUP_NS : GROUP_NS)) return;
    take_point(fit, fit->earliest);
    open_group(fit, frame);
}

void dac_fit_observe_queue(dac_fit *fit, int64_t frame, double queued_ns, double now_ns) {
    const int64_t whole_frames = (int64_t)(queued_ns / fit->nominal_frame_ns);
    dac_fit_observe(fit, frame - whole_frames, now_ns + queued_ns - (double)whole_frames * fit->nominal_frame_ns);
}
