/* Finds a server's numeric addresses and opens connections to them. */
#pragma once

#include <netdb.h>

#include "net/address.h"
#include "net/loop_lws.h"

enum { DIAL_LONGEST_MS = 3200 }; /* to wait for one address */

/* Gets all of one connection's callbacks. libwebsockets itself would send some, such as those for an attempt that
 * fails early, to another protocol than the one that was asked for. */
typedef struct dial_caller {
    int (*on_event)(struct dial_caller *self, struct lws *connection, enum lws_callback_reasons reason, void *in,
                    size_t size);
} dial_caller;

/* Sets up the loop for a client. */
bool dial_open_loop(const address *server, failure *why);

/* Blocks. The caller frees the list with freeaddrinfo(). NULL on failure. */
struct addrinfo *dial_look_up(const address *server, failure *why);

typedef struct {
    const address *server;
    const struct addrinfo *numeric;
    const char *method; /* NULL for a WebSocket */
    const char *path;   /* below the server's root */
} dial_request;

/* NULL if it fails at once. The caller may be called back before this returns. */
struct lws *dial(dial_request request, dial_caller *caller);

/* Closes a connection, whose caller hears no more of it. */
void dial_abandon(struct lws *connection);

/* Puts the text of LWS_CALLBACK_CLIENT_CONNECTION_ERROR, which may be NULL, in a user's terms. */
void dial_explain(const char *error, failure *why);
