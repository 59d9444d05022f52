/* Writes a state file in the background, and tries again until the disk takes it. For the loop's thread. */
#pragma once

#include <uv.h>

#include "os/failure.h"

/* Zero is idle. It must last as long as the loop. */
typedef struct {
    const char *path, *consequence;
    char *waiting, *writing;
    bool failed, complained;
    failure why;
    uv_timer_t retry;
} state_saver;

/* Takes over `text`, which replaces any that is still waiting. The first failure is logged after `consequence`.
 * That and `path` must last. */
void state_saver_put(state_saver *self, const char *path, char *text, const char *consequence);
