/* The format of state.json. */
#pragma once

#include "net/wire.h"

json_t *saved_state_describe(void);

/* Makes the speakers and the sessions. Seats are kept for the usual grace period. */
bool saved_state_restore(const json_t *state, failure *why);
