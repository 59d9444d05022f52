/* Checks the host key and the staff key, and slows those who guess at them. */
#pragma once

#include "server/http.h"

/* The host may do all that staff may. */
typedef enum { ROLE_STAFF, ROLE_HOST } guard_role;

/* `staff_key` must outlast the server. */
void guard_set_keys(const char *host_key, const char *staff_key);

const char *guard_staff_key(void);

/* False after it has answered the request with the reason. */
bool guard_admit(http_request *request, guard_role least);
