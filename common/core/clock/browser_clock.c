#include "core/clock/browser_clock.h"

#include <math.h>
#include <stdlib.h>

/* Timestamps are given up when they are clearly noisier than this and than the rendering, and taken up again once they
 * have kept within this of a line for some seconds. */
static const double QUIET_NS = 250e3, CLEARLY = 2;
/* They are kept for this long after a start or a step, when they are the quickest to tell of more steps. */
static const double TRIAL_NS = 8e9;
/* Phones' crystals differ by hundreds of ppm. A browser renders whole blocks of 128 frames, so against a card's periods
 * its lead steps by that much while the sound does not. */
static const double RATE_SIGMA = 300e-6, BLOCK_NS = 3e6;
static const double STALE_NS = 3e9;
/* PulseAudio's library takes this long to settle on a latency, so until then only the last seconds count. */
static const double LEARNING_NS = 20e9, LEARNING_MEMORY_NS = 2e9;
/* From then on the latency only creeps toward its mean, by 0.5 ms a minute. */
static const double CREEP = 8e-6, MEMORY_NS = 20e9;
/* A change of latency is a step once it has been beyond both of these for a second. A small one must last longer in
 * proportion, since timestamps stray by 20 ms for a few seconds after a hold-up. */
static const double MIN_STEP_NS = 8e6, STEP_SIGMAS = 4, STEP_NS = 1e9, LARGE_STEP_NS = 80e6;
/* The latency is held for this long after a measurement, whose result may still be on its way. */
static const double RELEASE_NS = 20e9;
/* Timestamps may be smooth and yet slide. What they slide against the rendering in this time counts as noise. */
static const double SLIDING_NS = 2e9;
/* A step of the rendering may have changed the latency too. It is told of for long enough to be in a report. */
static const double JOLT_NS = 3e9;
/* While a browser's buffers fill, its rendering does not run at the card's rate. */
static const double STARTING_NS = 4e9;
/* The rendering's edge is good to about this, once it has six seconds of points. */
static const double EDGE_NOISE_NS = 60e3;
enum { LEAST_EDGE_POINTS = 15 };

void browser_clock_init(browser_clock *self, double nominal_hz) {
    *self = (browser_clock){.follows_stamps = true, .edge_is_cut = true};
    dac_fit_init_with(&self->rendered, nominal_hz, (dac_habits){RATE_SIGMA, BLOCK_NS, .has_edge = true});
    dac_fit_init_with(&self->stamped, nominal_hz, (dac_habits){RATE_SIGMA, BLOCK_NS, .has_edge = false});
}

static double span_ns(const browser_clock *self, int64_t from_frame, int64_t to_frame) {
    return (double)(to_frame - from_frame) * self->rendered.nominal_frame_ns;
}

static bool has_stamps(const browser_clock *self) { return self->stamped.group_count >= 0; }

static bool uses_stamps(const browser_clock *self) { return has_stamps(self) && self->follows_stamps; }

const dac_fit *browser_clock_fit(const browser_clock *self) {
    return (self->is_held ? self->held_line == LINE_STAMPED : uses_stamps(self)) ? &self->stamped : &self->rendered;
}

static void choose_fit(browser_clock *self) {
    const dac_points *recent = &self->stamped.recent;
    const double bar_ns = CLEARLY * fmax(QUIET_NS, dac_fit_noise_ns(&self->rendered));
    if (self->learnt_ns < TRIAL_NS || (recent->count == DAC_POINTS && dac_points_width_ns(recent) < QUIET_NS)) {
        self->follows_stamps = true;
    } else if (self->follows_stamps && dac_fit_noise_ns(&self->stamped) > bar_ns) {
        self->follows_stamps = false;
        if (self->learnt_ns > LEARNING_NS) self->learnt_ns = TRIAL_NS; /* what upset them may have upset the mean */
    }
}

static void learn_latency(browser_clock *self, double told_ns, double elapsed_ns) {
    const double noise_ns = has_stamps(self) ? dac_fit_noise_ns(&self->stamped) : 0;
    const double change_ns = fabs(told_ns - self->latency_ns);
    const bool is_far = change_ns > fmax(MIN_STEP_NS, STEP_SIGMAS * noise_ns);
    self->far_ns = is_far ? self->far_ns + elapsed_ns * fmin(1, change_ns / LARGE_STEP_NS) : 0;
    self->learnt_ns += elapsed_ns;
    if (self->far_ns > STEP_NS || !dac_fit_is_settled(&self->rendered)) {
        self->latency_ns = self->mean_latency_ns = told_ns;
        if (self->learnt_ns > LEARNING_NS) self->learnt_ns = 0;
        self->step_count += self->far_ns > STEP_NS;
        self->is_held &= self->far_ns <= STEP_NS;
        self->far_ns = 0;
    }
    const bool follows = self->learnt_ns < LEARNING_NS || uses_stamps(self);
    const double share = fmin(1, elapsed_ns / (follows ? LEARNING_MEMORY_NS : MEMORY_NS));
    const double limit_ns = follows ? INFINITY : CREEP * elapsed_ns;
    self->mean_latency_ns += share * (told_ns - self->mean_latency_ns);
    self->latency_ns += fmax(-limit_ns, fmin(limit_ns, self->mean_latency_ns - self->latency_ns));
}

static double held_line_ns(const browser_clock *self, int64_t frame) {
    return self->held_line == LINE_EDGE ? dac_edge_leaves_ns(&self->edge, frame)
                                        : dac_fit_leaves_ns(browser_clock_fit(self), frame);
}

/* Keeps the latest frame's time as it was. */
static void hold_line(browser_clock *self, browser_line line) {
    const double leaves_ns = browser_clock_leaves_ns(self, self->latest_frame);
    self->is_held = true;
    self->held_line = line;
    self->held_offset_ns = leaves_ns - held_line_ns(self, self->latest_frame);
}

static browser_line line_of_rendering(const browser_clock *self) {
    return self->edge.count >= LEAST_EDGE_POINTS ? LINE_EDGE : LINE_RENDERED;
}

static void hold_the_steadiest_line(browser_clock *self) {
    const bool has_edge = line_of_rendering(self) == LINE_EDGE;
    const double slide = fabs(self->stamped.frame_ns / (has_edge ? self->edge.frame_ns : self->rendered.frame_ns) - 1);
    const double stamped_ns = has_stamps(self) ? dac_fit_noise_ns(&self->stamped) + slide * SLIDING_NS : INFINITY;
    const double bar_ns = fmin(dac_fit_noise_ns(&self->rendered), has_edge ? EDGE_NOISE_NS : INFINITY);
    const bool holds_stamps = self->is_held && self->held_line == LINE_STAMPED;
    /* Just after a gap the lines are rough, and a change between them would make that error last. */
    if (self->is_held && !holds_stamps && self->rendered.recent.count < DAC_POINTS) return;
    const browser_line line =
        stamped_ns < bar_ns * (holds_stamps ? CLEARLY : 1) ? LINE_STAMPED : line_of_rendering(self);
    if (!self->is_held || line != self->held_line) hold_line(self, line);
}

void browser_clock_restart(browser_clock *self) {
    /* The rendering is the first to be back. */
    if (self->is_held && self->held_line == LINE_STAMPED) hold_line(self, line_of_rendering(self));
    self->edge_is_cut = true;
    dac_fit_restart(&self->rendered);
    dac_fit_restart(&self->stamped);
}

/* The edge takes the earliest of each group from the fit, and the fit's word on what is a step. */
static void observe_rendering(browser_clock *self, int64_t frame, double now_ns) {
    dac_fit *fit = &self->rendered;
    const int outliers = abs(fit->outlier_count);
    dac_fit_observe(fit, frame, now_ns);
    if (fit->group_start_frame != frame || !fit->recent.count || span_ns(self, 0, frame) < STARTING_NS) return;
    const dac_point point = fit->recent.items[fit->recent.count - 1];
    if (self->edge.count && self->edge.items[self->edge.count - 1].frame == point.frame) return;
    dac_edge_add(&self->edge, point);
    if (self->edge_is_cut) dac_edge_start_run(&self->edge, 1);
    if (fit->step_frame == point.frame) dac_edge_start_run(&self->edge, outliers + 1);
    if (!fit->outlier_count || self->edge_is_cut) dac_edge_fit(&self->edge, fit->frame_ns);
    self->edge_is_cut = false;
}

void browser_clock_observe(browser_clock *self, int64_t frame, double now_ns, double latency_ns) {
    const double elapsed_ns = span_ns(self, self->latest_frame, frame);
    self->latest_frame = frame;
    observe_rendering(self, frame, now_ns);
    if (span_ns(self, self->stamp.frame, frame) > STALE_NS) dac_fit_restart(&self->stamped);
    if (has_stamps(self)) latency_ns = self->stamp.leaves_ns - dac_fit_leaves_ns(&self->rendered, self->stamp.frame);
    learn_latency(self, latency_ns, elapsed_ns);
    choose_fit(self);
    self->untuned_ns = self->is_tuned ? 0 : self->untuned_ns + elapsed_ns;
    self->is_held &= self->untuned_ns < RELEASE_NS;
    if (self->is_held) hold_the_steadiest_line(self);
}

void browser_clock_observe_stamp(browser_clock *self, int64_t frame, double heard_ns) {
    dac_fit_observe(&self->stamped, frame, heard_ns);
    self->stamp = (dac_point){frame, heard_ns};
}

void browser_clock_set_tuned(browser_clock *self, bool is_tuned) {
    self->is_tuned = is_tuned;
    if (is_tuned && browser_clock_is_settled(self)) hold_the_steadiest_line(self);
}

bool browser_clock_is_settled(const browser_clock *self) { return dac_fit_is_settled(browser_clock_fit(self)); }

double browser_clock_leaves_ns(const browser_clock *self, int64_t frame) {
    if (self->is_held) return held_line_ns(self, frame) + self->held_offset_ns;
    return dac_fit_leaves_ns(browser_clock_fit(self), frame) + (uses_stamps(self) ? 0 : self->latency_ns);
}

static double jolt_ns(const browser_clock *self) {
    return span_ns(self, self->rendered.step_frame, self->latest_frame) < JOLT_NS ? fabs(self->rendered.step_ns) : 0;
}

double browser_clock_uncertainty_ns(const browser_clock *self) {
    if (self->is_held) return dac_fit_edge_uncertainty_ns(browser_clock_fit(self)) + jolt_ns(self);
    if (uses_stamps(self)) return dac_fit_uncertainty_ns(&self->stamped);
    /* A long mean takes out most of the timestamps' noise. */
    const double sigmas = !has_stamps(self) ? 0 : self->learnt_ns < LEARNING_NS ? 2 : 0.5;
    return hypot(dac_fit_edge_uncertainty_ns(&self->rendered), sigmas * dac_fit_noise_ns(&self->stamped)) +
           fabs(self->mean_latency_ns - self->latency_ns);
}
