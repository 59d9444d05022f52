/* Fits the clock offset and its slope between the fastest crossings up and the fastest crossings down.
 *
 * Queueing only ever adds delay, so the truth is at the lower edge of each direction's samples. The fit
 * takes a soft minimum of each, an average in which a sample's weight falls exponentially with its delay,
 * and finds the one slope that lifts both minima highest. */
#pragma once

/* One trip in one direction. */
typedef struct {
    double local_ns;
    double transit_ns; /* receiver's clock minus sender's: the delay, plus the offset going up, minus it going down */
} crossing;

typedef struct {
    double drift, sigma;
} drift_belief;

typedef struct {
    double offset_ns, offset_sigma_ns; /* at `now_ns`, were the drift constant */
    drift_belief drift;
    double delay_ns; /* of the fastest crossings, one way */
    double age_ns;   /* of the samples that carry the weight, on average */
} envelope;

/* Needs two or more samples each way. `drift_guess` only shortens the search. */
envelope envelope_fit(const crossing *up, const crossing *down, int count, double now_ns, drift_belief prior,
                      double drift_guess);
