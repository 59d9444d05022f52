/* Lends this machine's microphone to the server for one tuning of the room. */
#pragma once

#include <signal.h>

#include "tools/cli/calibrate/targets.h"

typedef struct {
    const char *device;            /* NULL is the default microphone */
    const microphone_place *place; /* may be NULL */
    bool dry_run, match_levels;
} measuring_wishes;

/* Returns the tuning's status once it is over. Fails with nothing changed, as it does once `interrupted` is set. */
json_t *measuring_run(remote *api, measuring_wishes wanted, const volatile sig_atomic_t *interrupted, failure *why);
