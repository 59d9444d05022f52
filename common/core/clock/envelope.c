#include "core/clock/envelope.h"

#include <math.h>

enum { MAX_EDGE_SAMPLES = 16, MAX_STEPS = 24 };

/* Twice the worst pair of crystals that we allow for. */
static const double MAX_DRIFT = 1000e-6;
/* Softness as a share of the spread of the edge samples. Error in the simulator is flat from 0.4 to 0.9. */
static const double SOFTNESS_PER_SPREAD = 0.6;
/* Of few samples, most may have queued behind a download, so only the fastest are taken for the edge. */
static const double SAMPLES_PER_EDGE_SAMPLE = 6;
/* Coarse timers make many samples equal; that does not make them exact. */
static const double MIN_SOFTNESS_NS = 2000;
/* A sample this many softnesses above the fastest weighs under 1e-4. */
static const double WEIGHTLESS = 9;

typedef struct {
    const crossing *samples;
    int count;
    double now_ns;
    double sign; /* of the offset in a transit */
} direction;

typedef struct {
    double fastest_ns, soft_minimum_ns;
    double mean_time_ns, time_variance; /* weighted, from now */
    double effective_count;
} edge;

static double level_ns(const direction *way, int i, double drift) {
    return way->samples[i].transit_ns - way->sign * drift * (way->samples[i].local_ns - way->now_ns);
}

/* From the fastest sample to the `rank`th fastest. */
static double spread_ns(const direction *way, double drift, int rank) {
    double lowest[MAX_EDGE_SAMPLES];
    for (int i = 0; i < MAX_EDGE_SAMPLES; i++) lowest[i] = INFINITY;
    for (int i = 0; i < way->count; i++) {
        const double level = level_ns(way, i, drift);
        int place = rank - 1;
        if (level >= lowest[place]) continue;
        for (; place > 0 && level < lowest[place - 1]; place--) lowest[place] = lowest[place - 1];
        lowest[place] = level;
    }
    return lowest[rank - 1] - lowest[0];
}

static edge find_edge(const direction *way, double drift, double softness_ns) {
    double fastest = INFINITY, total = 0, squares = 0, times = 0, time_squares = 0;
    for (int i = 0; i < way->count; i++) {
        const double level = level_ns(way, i, drift);
        if (level < fastest) fastest = level;
    }
    for (int i = 0; i < way->count; i++) {
        const double excess = level_ns(way, i, drift) - fastest;
        if (excess > WEIGHTLESS * softness_ns) continue;
        const double weight = expf((float)(-excess / softness_ns)), time = way->samples[i].local_ns - way->now_ns;
        total += weight;
        squares += weight * weight;
        times += weight * time;
        time_squares += weight * time * time;
    }
    const double mean_time = times / total;
    return (edge){fastest, fastest - softness_ns * log(total), mean_time,
                  fmax(0, time_squares / total - mean_time * mean_time), total * total / squares};
}

envelope envelope_fit(const crossing *up, const crossing *down, int count, double now_ns, drift_belief prior,
                      double drift_guess) {
    const direction way_up = {up, count, now_ns, 1}, way_down = {down, count, now_ns, -1};
    const int rank = (int)fmin(fmax(2, count / SAMPLES_PER_EDGE_SAMPLE), MAX_EDGE_SAMPLES);
    const double spread = (spread_ns(&way_up, drift_guess, rank) + spread_ns(&way_down, drift_guess, rank)) / 2;
    const double softness = fmax(SOFTNESS_PER_SPREAD * spread, MIN_SOFTNESS_NS);
    const double prior_weight = 1 / (prior.sigma * prior.sigma);

    /* Newton's method on a concave score, kept inside a bracket because a far-off guess sees almost no curvature. */
    double drift = drift_guess, low = -MAX_DRIFT, high = MAX_DRIFT, evidence = 0, curvature;
    edge upper, lower;
    for (int step = 1;; step++) {
        upper = find_edge(&way_up, drift, softness);
        lower = find_edge(&way_down, drift, softness);
        if (step == 1) evidence = 2 / (1 / upper.effective_count + 1 / lower.effective_count) / softness;
        const double gradient =
            evidence * (lower.mean_time_ns - upper.mean_time_ns) - prior_weight * (drift - prior.drift);
        curvature = evidence * (upper.time_variance + lower.time_variance) / softness + prior_weight;
        const double change = gradient / curvature;
        if (change * change * curvature < 0.01 || step == MAX_STEPS) break; /* within a tenth of its sigma */
        *(gradient > 0 ? &low : &high) = drift;
        drift = drift + change > low && drift + change < high ? drift + change : (low + high) / 2;
    }

    const double age = -(upper.mean_time_ns + lower.mean_time_ns) / 2;
    const double edge_variance = softness * softness * (1 / upper.effective_count + 1 / lower.effective_count) / 4;
    return (envelope){
        .offset_ns = (upper.soft_minimum_ns - lower.soft_minimum_ns) / 2,
        .offset_sigma_ns = sqrt(edge_variance + age * age / curvature),
        .drift = {drift, 1 / sqrt(curvature)},
        .delay_ns = (upper.fastest_ns + lower.fastest_ns) / 2,
        .age_ns = age,
    };
}
