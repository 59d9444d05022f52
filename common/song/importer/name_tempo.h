/* Numbers in a name that may be its tempo. */
#pragma once

#include <stdbool.h>

typedef struct {
    double bpm;
    bool is_marked;          /* as in "128bpm", rather than a number that stands alone as in "PT_128_loop" */
    const char *start, *end; /* in the name, with the mark */
} name_tempo;

/* Finds the first that starts at or after `from`, which points into `name`. */
bool name_tempo_find(const char *name, const char *from, name_tempo *found);
