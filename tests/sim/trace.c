#include "tests/sim/trace.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/check.h"

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void subtract_rank(double *values, int count, int rank) {
    static double sorted[TRACE_MAX_LINES];
    qsort(memcpy(sorted, values, sizeof sorted), count, sizeof *sorted, compare);
    for (int i = 0; i < count; i++) values[i] -= sorted[rank];
}

void trace_read(trace *self, const char *name, bool is_browsers) {
    char line[512], *rest;
    snprintf(line, sizeof line, TRACES "/%s.txt", name);
    FILE *file = fopen(line, "r");
    assert_true(file && fgets(line, sizeof line, file) && fgets(line, sizeof line, file));
    const double rate_hz = strtod(line, NULL);
    for (self->count = self->next = 0; self->count < TRACE_MAX_LINES && fgets(line, sizeof line, file);) {
        const double true_s = strtod(line, &rest) / rate_hz, time_s = strtod(rest, &rest) / 1e6;
        self->time_s[self->count] = time_s;
        self->late_s[self->count] = time_s - true_s;
        self->second_late_s[self->count++] = *rest == ' ' ? strtod(rest, NULL) / 1e6 - true_s : NAN;
    }
    fclose(file);
    subtract_rank(self->late_s, self->count, self->count / (is_browsers ? 100 : 10));
    subtract_rank(self->second_late_s, self->count, self->count / 2);
}

bool trace_next(trace *self, double now_s, trace_line *line) {
    if (self->next == self->count || self->time_s[self->next] > now_s) return false;
    *line = (trace_line){self->late_s[self->next], self->second_late_s[self->next]};
    self->next++;
    return true;
}
