/* Counts connections and seats by the address that they come from, and keeps both below their limits.
 *
 * A connection is *settled* once it has a seat or has shown a key. Past a limit it is the oldest unsettled one that
 * is closed, and not the newcomer, so those who stall can keep nobody out, not even from behind the same address. */
#pragma once

#include "net/ip_number.h"
#include "os/failure.h"

struct lws;

enum {
    MAX_SEATS = 20000, /* in all sessions together */
    CONNECTION_MAX_ADDRESS_BYTES = 48,
    CONNECTION_MAX_PROXIES = 16,
};

typedef struct {
    struct in6_addr proxies[CONNECTION_MAX_PROXIES]; /* besides this machine; IPv4 ones are mapped */
    int proxy_count;
    int seats_per_address; /* 0 for no limit */
} connection_limits;

typedef struct origin origin;

/* Raises the limit on descriptors. Call it before songs are loaded and the loop opens, which sizes its tables by that.
 */
void connection_limits_init(const connection_limits *settings);

/* This many descriptors are held for other things. */
void connection_reserve(int descriptors);

/* How many to admit in this turn of the loop. */
int connection_batch(void);

/* Hands an accepted socket to the loop. */
void connection_admit(int descriptor, const struct sockaddr_storage *peer);

/* Call it when a request's headers have come. */
void connection_identify(struct lws *connection);

/* The sender's, as a trusted proxy tells it if there is one. */
const char *connection_address(struct lws *connection);

void connection_settle(struct lws *connection, bool is_settled);

/* The connection is being freed. */
void connection_forget(struct lws *connection);

/* Fewer than MAX_SEATS if descriptors are short, so that some are always left for the host and for downloads. */
int connection_seat_limit(void);

/* Whether the connection's address may have another seat. */
bool connection_check_seats(struct lws *connection, failure *why);

/* Counts a seat toward the connection's address, in the stead of `*counted`. With no connection, toward none. */
void connection_count_seat(origin **counted, struct lws *connection);
