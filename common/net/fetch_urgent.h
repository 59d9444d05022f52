/* A download that somebody is waiting for, on a network that may lose packets.
 *
 * TCP sends ten packets and then waits, and takes from 0.2 to 1 s to repeat a lost one. So the file is asked for in
 * pieces of ten packets, each on a connection of its own, and a piece that is slow to come is asked for again. */
#pragma once

#include "net/fetch.h"

enum { FETCH_MAX_PIECES = 5 };

/* As fetch_start(), for a GET. The last piece is all the rest. A server without ranges sends the whole for each.
 * What `request.to` points to is copied. */
void fetch_urgently(fetch_request request, int piece_count);
