/* The format of state.json. */
#pragma once

#include "net/wire.h"

typedef struct saved_snapshot saved_snapshot;

/* Quick even with a crowd, because it only copies the speakers. */
saved_snapshot *saved_state_snapshot(void);

/* Takes over the snapshot. Any thread. */
json_t *saved_state_finish(saved_snapshot *taken);

/* Makes the speakers and the sessions. Seats are kept for the usual grace period. */
bool saved_state_restore(const json_t *state, failure *why);
