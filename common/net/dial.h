/* Finds a server's numeric addresses and opens connections to them. */
#pragma once

#include <netdb.h>

#include "net/address.h"
#include "net/loop.h"

enum { DIAL_LONGEST_MS = 3200 }; /* to wait for one address */

/* Sets up the loop for a client with these protocols, the first of which handles plain HTTP. */
bool dial_open_loop(const address *server, const struct lws_protocols *protocols, failure *why);

/* Blocks. The caller frees the list with freeaddrinfo(). NULL on failure. */
struct addrinfo *dial_look_up(const address *server, failure *why);

typedef struct {
    const address *server;
    const struct addrinfo *numeric;
    const char *protocol; /* ours, which gets the callbacks and `user` */
    const char *method;   /* NULL for a WebSocket */
    const char *path;     /* below the server's root */
    void *user;
} dial_request;

/* NULL if it fails at once. The protocol may be called back before this returns. */
struct lws *dial(dial_request request);

/* Closes a connection, whose callbacks have no `user` from now on. */
void dial_abandon(struct lws *connection);

/* Puts the text of LWS_CALLBACK_CLIENT_CONNECTION_ERROR, which may be NULL, in a user's terms. */
void dial_explain(const char *error, failure *why);
