/* Whether a speaker may join, and seating it. It knows no socket. */
#pragma once

#include "server/session/session.h"

/* `address_is_full` is why its address may have no more seats, or NULL. NULL on failure. */
speaker *admission_join(const char *session_name, const speaker_hello *hello, int seat_limit,
                        const failure *address_is_full, frame_time now, failure *why);
