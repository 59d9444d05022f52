/* Has each output play sweeps in turn, and listens. */
#pragma once

#include <signal.h>

#include "tools/cli/calibrate/targets.h"

/* Measures or refuses each one, and then ends the session's hush. Fails when nothing more can be measured, or once
 * `interrupted` is set. `device` NULL is the default microphone. */
bool survey_run(remote *api, const char *device, target_list *list, const volatile sig_atomic_t *interrupted,
                failure *why);
