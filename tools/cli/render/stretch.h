/* Plays a stretch of a session into one file for each speaker, on every core. */
#pragma once

#include "tools/cli/render/offline_session.h"

/* The frames count from the session's first sound. The folder must exist. */
bool stretch_write(const session_plan *plan, int64_t from_frame, int64_t to_frame, const char *folder, failure *why);
