#include "tools/cli/calibrate/alignment.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "os/memory.h"

/* One faint speaker must not silence the piece. */
static const double MAX_BELOW_MEDIAN_DB = 12;
/* Filters and crossovers turn the phase too, so only one that lies along the others' axis says anything. */
static const double MIN_COSINE = 0.7;

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_level_db(aligned_output *const outputs[], int count) {
    double *values = memory_new(count, sizeof *values);
    for (int i = 0; i < count; i++) values[i] = outputs[i]->level_db;
    qsort(values, count, sizeof *values, by_size);
    const double middle = values[count / 2];
    free(values);
    return middle;
}

static void judge_polarities(aligned_output *const outputs[], int count) {
    double complex doubled = 0;
    for (int i = 0; i < count; i++) doubled += cexp(2 * I * outputs[i]->phase);
    const double axis = carg(doubled) / 2; /* the end nearer to 0, which settles a tie */
    int majority = 0;
    for (int i = 0; i < count; i++) majority += cos(outputs[i]->phase - axis) > 0 ? 1 : -1;
    const bool alike = count > 1 && cabs(doubled) > MIN_COSINE * count;
    for (int i = 0; i < count; i++) {
        const double cosine = cos(outputs[i]->phase - axis) * (majority < 0 ? -1 : 1);
        outputs[i]->polarity = cosine > 0 ? POLARITY_NORMAL : POLARITY_REVERSED;
        if (!alike || fabs(cosine) < MIN_COSINE) outputs[i]->polarity = POLARITY_UNKNOWN;
    }
}

void alignment_solve(aligned_output *const outputs[], int count) {
    if (!count) return;
    double common_ms = 0, common_db = INFINITY;
    for (int i = 0; i < count; i++) {
        common_ms = fmax(common_ms, outputs[i]->fixed_ms);
        common_db = fmin(common_db, outputs[i]->level_db);
    }
    common_db = fmax(common_db, median_level_db(outputs, count) - MAX_BELOW_MEDIAN_DB);
    for (int i = 0; i < count; i++) {
        outputs[i]->new_ms = common_ms - outputs[i]->fixed_ms;
        outputs[i]->new_db = fmin(0, common_db - outputs[i]->level_db);
    }
    judge_polarities(outputs, count);
}
