/* From what was measured to the settings that make the outputs arrive together. No I/O.
 * Each result depends on an output's own delay and level, not on its settings, so runs do not add up. */
#pragma once

#include <stdbool.h>

typedef enum { POLARITY_UNKNOWN, POLARITY_NORMAL, POLARITY_REVERSED } polarity_verdict;

/* One that was measured. */
typedef struct {
    double delay_ms, level_db, phase; /* its own, without what is added below */
    double added_ms;                  /* the delay that it is given now */
    double fixed_ms;                  /* the part of that which is not ours to change */

    double new_ms, new_db;     /* the results: on top of `fixed_ms`, and at most 0 dB */
    polarity_verdict polarity; /* against most of the others */
} aligned_output;

/* All wait for the slowest. With `others_stay`, some outputs keep their settings, so the rest keep in step with them
 * by coming no earlier than most do now. */
void alignment_solve(aligned_output *const outputs[], int count, bool others_stay);
