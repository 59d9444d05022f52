/* Takes rights away from this process and its children for good. Call it before any thread is started. */
#pragma once

#include <stddef.h>

#include "os/failure.h"

typedef enum { CONFINEMENT_READ, CONFINEMENT_RUN, CONFINEMENT_WRITE } confinement_access;

/* The files that are to stay within reach. */
typedef struct {
    int rules; /* negative where the kernel has no Landlock, and then all do */
} confinement;

/* With the system's own programs and libraries. */
confinement confinement_begin(void);

/* A file, or a folder with all that is in it. One that does not exist is passed over. */
void confinement_allow(const confinement *self, const char *path, confinement_access access);

/* From now on the process has only those files, that much memory, no network and no way to signal others. When the
 * machine runs out of memory, it is the first to go. */
bool confinement_enter(const confinement *self, size_t memory_mb, failure *why);
