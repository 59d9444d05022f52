/* Asks Avahi for the servers on the local network. */
#pragma once

#include "net/address.h"
#include "os/hash.h"

/* Blocks for a moment. Lists the addresses of those with this id, or of all if it is empty, and returns their count:
 * -1 if Avahi is not running. Their sessions are left empty. */
int browse_servers(const hash *id, address *found, int room);
