#include "core/clock/clock_fit.h"

#include <math.h>
#include <string.h>

enum { MIN_SAMPLES = 4, SHORTEST_WINDOW = 32, MAX_WINDOWS = 7, DROPPED_AT_ONCE = CLOCK_FIT_SAMPLES / 16 };
enum { CONGESTED_SAMPLES = 5 * BURST_KEPT }; /* one run of bursts in 10,000 is this slow by chance */
_Static_assert(SHORTEST_WINDOW << (MAX_WINDOWS - 1) >= CLOCK_FIT_SAMPLES, "the windows must cover the history");

/* Most pairs of crystals are within 100 ppm; a few seconds of samples overrule this for the rest. */
static const drift_belief UNKNOWN_CRYSTALS = {0, 80e-6};
/* Once the drift is known this well, short windows start from it. Wide, so that it cannot confirm itself. */
static const double KNOWN_CRYSTALS_SIGMA = 8e-6;
/* A crystal's rate moves about 0.1 ppm a minute indoors. More is measured, and fades from memory over some minutes. */
static const double USUAL_WANDER = 0.002e-6 / 1e9, WANDER_INTERVAL_NS = 60e9, WANDER_MEMORY = 0.85;
static const double LONGEST_CONGESTION_NS = 120e9;
/* Windows that differ by more sigmas than this do not describe the same clock. */
static const double CONTRADICTION_SIGMAS = 3;
/* Over the textbook 2, because each sigma is itself estimated from about ten samples. */
static const double SIGMAS_OF_UNCERTAINTY = 2.5, UNSEEN_SHARE = 0.6;
/* A queue fills and drains, and a path keeps its length. Once the delay has been watched for this long, no more of it
 * is taken for a queue than this many times its usual excess over the least. */
static const double STEADY_PATH_NS = 0.4e9, QUEUE_PER_EXCESS = 10;

void clock_fit_init(clock_fit *fit) {
    fit->prior = UNKNOWN_CRYSTALS;
    fit->wander = USUAL_WANDER;
    clock_fit_restart(fit);
}

void clock_fit_restart(clock_fit *fit) {
    fit->count = fit->slow_count = 0;
    fit->solved = false;
    fit->marked.local_ns = NAN;
}

static void drop_oldest(clock_fit *fit, int count) {
    fit->count -= count;
    memmove(fit->up, fit->up + count, fit->count * sizeof *fit->up);
    memmove(fit->down, fit->down + count, fit->count * sizeof *fit->down);
    if (fit->count - fit->slow_count < MIN_SAMPLES) fit->slow_count = 0;
}

/* Slower than three quarters of the latest samples before the run. The offset cancels in a round trip. */
static bool is_slow(const clock_fit *fit, const burst *samples) {
    const int end = fit->count - fit->slow_count;
    if (end < SHORTEST_WINDOW) return false;
    const double round_trip_ns = samples->up[0].transit_ns + samples->down[0].transit_ns;
    int faster = 0;
    for (int i = end - SHORTEST_WINDOW; i < end; i++)
        faster += fit->up[i].transit_ns + fit->down[i].transit_ns < round_trip_ns;
    return faster > SHORTEST_WINDOW * 3 / 4;
}

void clock_fit_add(clock_fit *fit, const burst *samples) {
    if (fit->count + BURST_KEPT > CLOCK_FIT_SAMPLES) drop_oldest(fit, DROPPED_AT_ONCE);
    const bool slow = is_slow(fit, samples);
    if (!slow && fit->slow_count >= CONGESTED_SAMPLES) fit->count -= fit->slow_count;
    const int kept = samples->count < BURST_KEPT ? samples->count : BURST_KEPT;
    memcpy(fit->up + fit->count, samples->up, kept * sizeof *fit->up);
    memcpy(fit->down + fit->count, samples->down, kept * sizeof *fit->down);
    fit->count += kept;
    fit->slow_count = slow ? fit->slow_count + kept : 0;
}

static double sigma_after_ns(const clock_fit *fit, const envelope *window, double elapsed_ns) {
    const double age = window->age_ns + elapsed_ns;
    return hypot(window->offset_sigma_ns + window->drift.sigma * elapsed_ns, fit->wander * age * age / 2);
}

/* How much of the difference between two windows may be extra queueing on one side of the shorter one. */
static double congestion_ns(const envelope *shorter, const envelope *longer) {
    return fmin(fabs(shorter->offset_ns - longer->offset_ns), fmax(0, shorter->delay_ns - longer->delay_ns));
}

static bool contradicts(const envelope *shorter, const envelope *longer) {
    return fabs(shorter->offset_ns - longer->offset_ns) - congestion_ns(shorter, longer) >
           CONTRADICTION_SIGMAS * hypot(shorter->offset_sigma_ns, longer->offset_sigma_ns);
}

static int count_agreeing(const envelope *windows, int count) {
    for (int longer = 1; longer < count; longer++)
        for (int shorter = 0; shorter < longer; shorter++)
            if (contradicts(&windows[shorter], &windows[longer])) return longer;
    return count;
}

static envelope most_certain(const clock_fit *fit, const envelope *windows, int count) {
    envelope best = windows[count - 1];
    for (int i = count - 2; i >= 0; i--) {
        envelope window = windows[i];
        window.offset_sigma_ns = hypot(window.offset_sigma_ns, congestion_ns(&window, &best));
        if (sigma_after_ns(fit, &window, 0) < sigma_after_ns(fit, &best, 0)) best = window;
    }
    return best;
}

static envelope fit_range(const clock_fit *fit, int first, int end, double now_ns) {
    const double guess = fit->solved ? fit->map.drift : fit->prior.drift;
    return envelope_fit(fit->up + first, fit->down + first, end - first, now_ns, fit->prior, guess);
}

/* A slow run is a new route if it tells the same time more surely, or outlasts any download. */
static void weigh_slow_run(clock_fit *fit, double now_ns) {
    const int first = fit->count - fit->slow_count;
    if (fit->slow_count < SHORTEST_WINDOW) return;
    const envelope run = fit_range(fit, first, fit->count, now_ns);
    const double sigma_ns = sigma_after_ns(fit, &fit->chosen, 0);
    const bool agrees = fabs(run.offset_ns - fit->chosen.offset_ns) < CONTRADICTION_SIGMAS * sigma_ns;
    if (!(agrees && run.offset_sigma_ns < sigma_ns) && now_ns - fit->up[first].local_ns < LONGEST_CONGESTION_NS) return;
    drop_oldest(fit, first);
    fit->chosen = run;
}

static void learn_about_crystals(clock_fit *fit) {
    if (fit->chosen.drift.sigma > KNOWN_CRYSTALS_SIGMA / 2) return;
    fit->prior = (drift_belief){fit->map.drift, KNOWN_CRYSTALS_SIGMA};
    const double elapsed_ns = fit->map.local_ns - fit->marked.local_ns;
    if (elapsed_ns < WANDER_INTERVAL_NS) return;
    const double change =
        fabs(fit->map.drift - fit->marked.drift) - 2 * hypot(fit->marked_sigma, fit->chosen.drift.sigma);
    if (!isnan(elapsed_ns)) fit->wander = fmax(fmax(USUAL_WANDER, WANDER_MEMORY * fit->wander), change / elapsed_ns);
    fit->marked = fit->map;
    fit->marked_sigma = fit->chosen.drift.sigma;
}

static double doubtful_delay_ns(const clock_fit *fit, int end) {
    const double least_ns = fit->chosen.delay_ns;
    if (fit->up[end - 1].local_ns - fit->up[0].local_ns < STEADY_PATH_NS) return least_ns;
    double total_ns = 0;
    for (int i = 0; i < end; i++) total_ns += (fit->up[i].transit_ns + fit->down[i].transit_ns) / 2;
    return fmin(least_ns, QUEUE_PER_EXCESS * fabs(total_ns / end - least_ns));
}

void clock_fit_solve(clock_fit *fit, double now_ns) {
    const int end = fit->count - fit->slow_count;
    if (end < MIN_SAMPLES) return;
    envelope windows[MAX_WINDOWS];
    int count = 0;
    for (int length = SHORTEST_WINDOW; length < end; length *= 2)
        windows[count++] = fit_range(fit, end - length, end, now_ns);
    windows[count++] = fit_range(fit, 0, end, now_ns);
    fit->chosen = most_certain(fit, windows, count_agreeing(windows, count));
    weigh_slow_run(fit, now_ns);
    fit->map = (clock_map){now_ns, fit->chosen.offset_ns, fit->chosen.drift.drift};
    fit->doubtful_delay_ns = doubtful_delay_ns(fit, fit->count - fit->slow_count);
    fit->solved = true;
    learn_about_crystals(fit);
}

double clock_fit_uncertainty_ns(const clock_fit *fit, double now_ns) {
    if (!fit->solved) return INFINITY;
    /* The first few samples may agree by chance, all well above the least delay. */
    const double unseen_ns = UNSEEN_SHARE * fit->doubtful_delay_ns / fit->count;
    return SIGMAS_OF_UNCERTAINTY * hypot(sigma_after_ns(fit, &fit->chosen, now_ns - fit->map.local_ns), unseen_ns);
}
