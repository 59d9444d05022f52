/* What each path leads to. */
#pragma once

#include "net/address.h"
#include "server/http.h"

enum { ROUTER_MAX_NAMES = 3 };

/* The parts of a path that stood for a pattern's stars. */
typedef struct {
    char names[ROUTER_MAX_NAMES][128];
} route_match;

/* A star in `pattern` matches one whole part between slashes. */
bool router_match(const char *pattern, const char *path, route_match *match);

void router_route(http_request *request);

/* The session that a WebSocket's path joins. */
bool router_session_of_socket(struct lws *connection, char name[SESSION_MAX_NAME_BYTES + 1], failure *why);
