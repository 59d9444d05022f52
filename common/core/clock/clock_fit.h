/* Server time from the history of bursts: decides how far back the average of offsets may reach.
 *
 * It fits windows of doubling length and believes the most certain one that the shorter ones do not
 * contradict, so a wandering crystal shortens the window. A run of slow bursts is set aside until it proves to be
 * either congestion, which is forgotten, or a new route, which replaces the history. */
#pragma once

#include <stdbool.h>

#include "core/clock/burst.h"
#include "core/clock/clock_map.h"

enum { CLOCK_FIT_SAMPLES = 2048 }; /* each way: over four minutes at the usual rate */

typedef struct {
    crossing up[CLOCK_FIT_SAMPLES], down[CLOCK_FIT_SAMPLES]; /* oldest first */
    int count;
    int slow_count; /* of the newest samples, which are set aside */
    drift_belief prior;
    double wander;    /* change of drift per nanosecond */
    clock_map marked; /* the fit that the wander is next measured from */
    double marked_sigma;
    bool solved; /* whether what follows is set */
    envelope chosen;
    double doubtful_delay_ns; /* how much of the chosen delay may be a queue, and not the length of the path */
    clock_map map;
} clock_fit;

void clock_fit_init(clock_fit *fit);

/* Forgets the samples after a step in either clock, but not what they taught about the crystals. */
void clock_fit_restart(clock_fit *fit);

void clock_fit_add(clock_fit *fit, const burst *samples);

/* Refits; some tens of microseconds with a full history. */
void clock_fit_solve(clock_fit *fit, double now_ns);

/* The error stays below this 19 times in 20, apart from any fixed asymmetry of the path. It grows while
 * nothing is learnt, and is infinite before the first fit. */
double clock_fit_uncertainty_ns(const clock_fit *fit, double now_ns);
