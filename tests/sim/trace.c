#include "tests/sim/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/check.h"

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void trace_read(trace *self, const char *name) {
    static double sorted[TRACE_MAX_STAMPS];
    char line[512], *rest;
    snprintf(line, sizeof line, TRACES "/%s.txt", name);
    FILE *file = fopen(line, "r");
    assert_true(file && fgets(line, sizeof line, file) && fgets(line, sizeof line, file));
    const double rate_hz = strtod(line, NULL);
    for (self->count = self->next = 0; self->count < TRACE_MAX_STAMPS && fgets(line, sizeof line, file);) {
        const double frame = strtod(line, &rest), time_s = strtod(rest, NULL) / 1e6;
        self->time_s[self->count] = time_s;
        self->late_s[self->count++] = time_s - frame / rate_hz;
    }
    fclose(file);
    qsort(memcpy(sorted, self->late_s, sizeof sorted), self->count, sizeof *sorted, compare);
    for (int i = 0; i < self->count; i++) self->late_s[i] -= sorted[self->count / 10];
}

bool trace_next(trace *self, double now_s, double *late_s) {
    if (self->next == self->count || self->time_s[self->next] > now_s) return false;
    *late_s = self->late_s[self->next++];
    return true;
}
