/* The settings that go with a tuning: none that undo it, and levels that match. No I/O.
 * Each result depends on an output's own level, not on its settings, so runs do not add up. */
#pragma once

#include <stdbool.h>

typedef enum { POLARITY_UNKNOWN, POLARITY_NORMAL, POLARITY_REVERSED } polarity_verdict;

/* One that was measured. */
typedef struct {
    double level_db, phase; /* its own */
    double fixed_ms;        /* the part of the delay that it is given which is not ours to change */

    double new_ms, new_db;     /* the results: on top of `fixed_ms`, and at most 0 dB */
    polarity_verdict polarity; /* against most of the others */
} aligned_output;

/* All are given the same delay, since their measured delays make them arrive together. */
void alignment_solve(aligned_output *const outputs[], int count);
