/* The server's port, over TCP and UDP. The sockets are ours, because libwebsockets 4.1 listens nowhere
 * without IPv6, and everywhere when given one IPv4 address. */
#pragma once

#include "os/failure.h"
#include "os/stamped.h"

/* `address` NULL means all of IPv4 and IPv6, or whichever the machine has. A `port` of 0 is replaced. */
bool listener_bind(const char *address, int *port, stamped_socket *probes, failure *why);

/* Hands connections to the loop from now on. Until then they are refused. */
void listener_start(void);
