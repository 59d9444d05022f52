/* The id by which speakers know a server at any address, and its advertisement through Avahi. */
#pragma once

#include "os/failure.h"

/* Reads or makes the id in the state folder. Unless the server listens only on loopback, it is advertised from then on
 * whenever Avahi runs. */
bool advert_start(const char *folder, const char *listen, int port, bool secure, failure *why);

const char *advert_id(void);
