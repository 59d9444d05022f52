/* Counts the work of an import from any thread, and tells whoever asked how long is left. */
#pragma once

#include <pthread.h>
#include <stdint.h>

#include "song/import_types.h"

typedef struct {
    import_options options;
    pthread_mutex_t lock; /* guards the rest */
    const char *stage;
    double done, total;
    int64_t began_ns, reported_ns;
    bool cancelled;
} progress;

void progress_begin(progress *self, const char *stage, double total);

/* False once the import is cancelled. */
bool progress_add(progress *self, double amount, failure *why);

/* Takes the live line off the terminal. */
void progress_end(const progress *self);
