#include "core/clock/dac_fit.h"

#include <math.h>

enum { SHORT_GROUPS = 10, POINTS_TO_JUDGE = 6, LONG_RUN = 75 };
/* A busy machine makes timestamps late for a second or so, but nothing makes them early. */
enum { OUTLIERS_OF_AN_EARLY_STEP = 3, OUTLIERS_OF_A_LATE_STEP = 5, OUTLIERS_OF_A_SLIDE = 8 };

static const double SHORT_GROUP_NS = 80e6, GROUP_NS = 400e6;
/* Most crystals are within this. A card that divides the wrong one is up to a per cent off, which its slope shows. */
static const double RATE_SIGMA = 100e-6, MAX_RATE_ERROR = 0.02;
/* Variance that the rate gains per nanosecond: 0.02 ppm in a second. With the noise it sets the memory, which is
 * about 10 s on a bare card and minutes in a browser. */
static const double RATE_WANDER = 0.02e-6 * 0.02e-6 / 1e9;
static const double FIRST_NOISE_NS = 30e3, MIN_NOISE_NS = 2e3, NOISE_LEARNING = 0.1, RELEARNING_NS = 5e9;
/* A few points may be smooth by chance, or by a sound server's smoothing, so trust in them grows slowly. */
static const double ROUGH_MEMORY = 0.95;
static const double CLIPPED_SIGMAS = 3, SIGMAS_OF_UNCERTAINTY = 2;
/* Smaller steps are followed as any other error is. Larger ones are looked into at once. */
static const double MIN_STEP_NS = 150e3, URGENT_STEP_NS = 20e6;
/* A step that is taken back within this time was noise, which is remembered for a minute or two. */
static const double SWING_NS = 30e9, SWING_MEMORY = 0.995;

/* Less noise than this does not slow the fit enough to be worth forgetting. */
static const double SETTLING_NOISE_NS = 250e3;

/* Timestamps that scatter evenly have their mean about this many times their earliest one's noise away from it. */
static const double SPREAD_PER_NOISE = 12;

typedef struct {
    double frame_ns;
    double variance; /* of the rate as a share of the nominal one */
} dac_rate;

void dac_fit_init_with(dac_fit *fit, double nominal_hz, dac_habits habits) {
    *fit = (dac_fit){.habits = habits,
                     .nominal_frame_ns = 1e9 / nominal_hz,
                     .frame_ns = 1e9 / nominal_hz,
                     .trusted_frame_ns = 1e9 / nominal_hz,
                     .rate_variance = habits.rate_sigma * habits.rate_sigma};
    dac_fit_restart(fit);
}

void dac_fit_init(dac_fit *fit, double nominal_hz) {
    dac_fit_init_with(fit, nominal_hz, (dac_habits){RATE_SIGMA, MIN_STEP_NS, false});
}

static void start_run(dac_fit *fit, int length) {
    fit->run_length = length;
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

/* The noise counts in full, since averaging does not remove an error that lasts. */
double dac_fit_edge_uncertainty_ns(const dac_fit *fit) {
    const double unexplained_ns = fit->outlier_count > 1 || fit->outlier_count < -1 ? fit->outlier_ns : 0;
    return SIGMAS_OF_UNCERTAINTY * hypot(sqrt(fit->time_variance), dac_fit_noise_ns(fit)) + unexplained_ns;
}

/* Where the earliest timestamps make no sharp edge, nothing shows that the truth is there and not in the middle. */
double dac_fit_uncertainty_ns(const dac_fit *fit) {
    return dac_fit_edge_uncertainty_ns(fit) + fmin(fit->spread_ns, SPREAD_PER_NOISE * fit->rough_ns);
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
    if (fabs(slope_ns - rate->frame_ns) < fit->habits.rate_sigma * nominal_ns + sigmas * sigma_ns ||
        fabs(slope_ns / nominal_ns - 1) > MAX_RATE_ERROR)
        return false;
    /* Where two buffers' sizes beat, the points make a saw, whose teeth have a slope that the whole has not. */
    if ((dac_points_chord_ns(&fit->recent) - rate->frame_ns) / (slope_ns - rate->frame_ns) < 0.5) return false;
    *rate = (dac_rate){slope_ns, square(fit->habits.rate_sigma) + square(sigma_ns / nominal_ns)};
    return true;
}

/* A young run is fitted afresh at each point, so that it owes nothing to earlier guesses at the noise and the rate.
 * The rate of a short run before it is not trusted: a browser's timestamps slide for their first ten seconds.
 * It starts from the middle one of its first three points, in case one of them is a stray. */
static void refit_run(dac_fit *fit) {
    const int count = fit->run_length < fit->recent.count ? fit->run_length : fit->recent.count;
    const dac_point *run = fit->recent.items + fit->recent.count - count;
    dac_rate rate = {fit->trusted_frame_ns, square(fit->habits.rate_sigma)};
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
    /* Smooth timestamps that keep missing the fit may mean a wrong rate, which more averaging would only preserve. */
    const double excess_ns = fmin(fit->miss_ns - fit->rough_ns, MIN_STEP_NS);
    if (excess_ns > 0) fit->rate_variance += square(excess_ns * GROUP_NS / square(RELEARNING_NS));
}

/* A group's earliest observation is hardly ever as far from an edge as its mean is, whatever the noise was before. */
static double plain_step_ns(const dac_fit *fit) {
    return fit->habits.has_edge ? fmax(fit->habits.min_step_ns, fit->spread_ns) : INFINITY;
}

/* Whether this error is the last of enough in a row that the noise does not explain. Those of a real step are alike,
 * whereas a sound server's guess strays and creeps back. */
static bool completes_step(dac_fit *fit, double error) {
    const double sigma_ns = hypot(sqrt(fit->time_variance), fmax(fit->rough_ns, fit->swing_ns));
    const double bar_ns = fmin(fmax(CLIPPED_SIGMAS * sigma_ns, fit->habits.min_step_ns), plain_step_ns(fit));
    const int side = fabs(error) < bar_ns ? 0 : error > 0 ? 1 : -1;
    const int needed = side > 0 && !fit->habits.has_edge ? OUTLIERS_OF_A_LATE_STEP : OUTLIERS_OF_AN_EARLY_STEP;
    const bool goes_on = side * fit->outlier_count > 0;
    fit->outlier_count = goes_on ? fit->outlier_count + side : side;
    const double change_ns = fabs(fabs(error) - fit->outlier_ns);
    const double alike_ns = 2 * CLIPPED_SIGMAS * fit->rough_ns + fabs(error) / (fit->habits.has_edge ? 5 : 20);
    fit->steady_count = goes_on && change_ns < alike_ns ? fit->steady_count + 1 : 1;
    fit->outlier_ns = fabs(error);
    return side && (fit->steady_count >= needed || side * fit->outlier_count >= OUTLIERS_OF_A_SLIDE);
}

static void follow_step(dac_fit *fit, int64_t frame) {
    const double step_ns = copysign(fit->outlier_ns, fit->outlier_count);
    if (step_ns * fit->step_ns < 0 && span_ns(fit, fit->step_frame, frame) < SWING_NS)
        fit->swing_ns = fmax(fit->swing_ns, fmin(fabs(step_ns), fabs(fit->step_ns)) / 2);
    fit->step_ns = step_ns;
    fit->step_frame = frame;
    start_run(fit, OUTLIERS_OF_AN_EARLY_STEP);
}

/* Noise fills a band of three or four times its own size. A far narrower one means that it has ended, as it does after
 * a start or a hold-up. */
static bool has_settled(const dac_fit *fit) {
    const double noise_ns = dac_fit_noise_ns(fit);
    return fit->recent.count == DAC_POINTS && noise_ns > SETTLING_NOISE_NS &&
           dac_points_width_ns(&fit->recent) < noise_ns / 2;
}

static void forget_noise(dac_fit *fit) {
    fit->rough_ns = dac_points_roughness_ns(&fit->recent);
    fit->miss_ns = fit->swing_ns = fit->step_ns = 0;
    start_run(fit, DAC_POINTS);
}

static void take_point(dac_fit *fit, dac_point point) {
    dac_points_add(&fit->recent, point);
    if (fit->recent.count >= 3)
        fit->rough_ns = fmax(dac_points_roughness_ns(&fit->recent), ROUGH_MEMORY * fit->rough_ns);
    fit->run_length += fit->run_length < LONG_RUN;
    if (fit->run_length == LONG_RUN) fit->trusted_frame_ns = fit->frame_ns;
    const double variance = predict(fit, point.frame), error = error_ns(fit, point);
    if (fit->recent.count > POINTS_TO_JUDGE && fabs(error) <= plain_step_ns(fit)) learn_noise(fit, error, variance);
    if (has_settled(fit))
        forget_noise(fit);
    else if (completes_step(fit, error))
        follow_step(fit, point.frame);
    else if (fit->run_length > DAC_POINTS && overrule_rate(fit, &(dac_rate){fit->frame_ns, 0}))
        start_run(fit, DAC_POINTS);
    /* Until it is known to be a step, it would only bend the rate. */
    if (fit->habits.has_edge && fit->outlier_count && fit->run_length > OUTLIERS_OF_AN_EARLY_STEP) return;
    if (fit->run_length <= DAC_POINTS)
        refit_run(fit);
    else
        correct(fit, point);
}

static void open_group(dac_fit *fit, int64_t frame) {
    fit->group_count += fit->group_count < SHORT_GROUPS;
    fit->group_start_frame = frame;
    fit->earliest = (dac_point){frame, INFINITY};
    fit->group_error_ns = fit->group_size = 0;
}

void dac_fit_observe(dac_fit *fit, int64_t frame, double leaves_ns) {
    const dac_point point = {frame, leaves_ns};
    if (fit->group_count < 0) {
        anchor(fit, point);
        open_group(fit, frame);
    }
    if (error_ns(fit, point) < error_ns(fit, fit->earliest)) fit->earliest = point;
    fit->group_error_ns += error_ns(fit, point);
    fit->group_size++;
    const bool hurries = fit->group_count < SHORT_GROUPS || (fit->outlier_count && fit->outlier_ns > URGENT_STEP_NS);
    if (span_ns(fit, fit->group_start_frame, frame) < (hurries ? SHORT_GROUP_NS : GROUP_NS)) return;
    const double spread_ns = fit->group_error_ns / fit->group_size - error_ns(fit, fit->earliest);
    fit->spread_ns += (spread_ns - fit->spread_ns) / (fit->group_count + 1);
    take_point(fit, fit->earliest);
    open_group(fit, frame);
}

void dac_fit_observe_queue(dac_fit *fit, int64_t frame, double queued_ns, double now_ns) {
    const int64_t whole_frames = (int64_t)(queued_ns / fit->nominal_frame_ns);
    dac_fit_observe(fit, frame - whole_frames, now_ns + queued_ns - (double)whole_frames * fit->nominal_frame_ns);
}
