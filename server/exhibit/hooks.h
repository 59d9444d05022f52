/* Runs the installer's programs. No shell reads anything, and values reach them only through the environment. */
#pragma once

#include "exhibit/config.h"

/* `variables` is an object of texts, which this takes over. Start and stop run in order, one at a time, and so do
 * fault and recovered, so a slow alert does not hold up an amplifier. */
void hooks_run(hook_event event, json_t *variables);

/* After the loop has closed. */
void hooks_free(void);
