/* A guest that has a lane drives it, with the messages that a phone sends. It runs no physics. */
#pragma once

#include "tools/load/guest.h"

/* False if it is not one of a race's messages. */
bool driving_take(guest *self, const uint8_t *message, size_t size, int64_t arrived_ns);
