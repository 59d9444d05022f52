/* Checks the host key and the staff key, and slows those who guess at them. */
#pragma once

#include "net/command.h"

/* `staff_key` must outlast the server. */
void keys_set(const char *host_key, const char *staff_key);
const char *keys_staff(void);

/* `authorization` is the request's header, and `address` its sender's. */
bool keys_check(const char *authorization, const char *address, command_role least, double now_s, failure *why);
