/* The secret that makes its holder the host: TUTTI_HOST_KEY, or else a file in the server's state folder. */
#pragma once

#include "os/failure.h"

/* The server's state folder: `chosen` or, if that is NULL, the running service's or the XDG one. The caller frees it.
 */
char *host_key_folder(const char *chosen);

/* For the caller to free. With `make`, a missing key is made and saved. NULL on failure. */
char *host_key_load(const char *folder, bool make, failure *why);

/* Likewise the staff's: TUTTI_STAFF_KEY, or a file that is made if need be. */
char *host_key_load_staff(const char *folder, failure *why);
