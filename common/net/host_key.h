/* The secret that makes its holder the host: TUTTI_HOST_KEY, or else a file in the server's state folder. */
#pragma once

#include "os/failure.h"

/* The server's state folder: `chosen` or, if that is NULL, the running service's or the XDG one. The caller frees it.
 */
char *host_key_folder(const char *chosen);

/* For a client of the server. Each of these returns a key for the caller to free, or NULL on failure. */
char *host_key_read(const char *folder, failure *why);

/* For the server itself, which makes and saves a missing key. */
char *host_key_load(const char *folder, failure *why);

/* Likewise the staff's: TUTTI_STAFF_KEY, or a file that is made if need be. */
char *host_key_load_staff(const char *folder, failure *why);

/* And the one that speakers' passes are encrypted with. */
char *host_key_load_for_passes(const char *folder, failure *why);
