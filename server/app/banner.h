/* What the server says once it is ready. */
#pragma once

#include "server/session/session.h"

/* The key is shown only on a terminal: anything else may be a log that others read. */
void banner_print(int port, const char *host_key, frame_time now);
