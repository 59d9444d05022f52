/* Checks the host key, and slows those who guess at it. */
#pragma once

#include "server/http.h"

void guard_set_key(const char *host_key);

/* False after it has answered the request with the reason. */
bool guard_admit(http_request *request);
