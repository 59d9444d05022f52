/* Where to look for the server: at the URL that was given, or else wherever the first one that was joined now is. */
#pragma once

#include "net/dial.h"

enum { FINDER_MAX_PLACES = 10 };

typedef struct {
    int count;
    address servers[FINDER_MAX_PLACES];
    struct addrinfo *numbers[FINDER_MAX_PLACES]; /* of each */
} finder_places;

/* `given` NULL searches, and keeps its choice in `folder`. */
bool finder_init(const address *given, const char *session, const char *folder, failure *why);

/* Whether a place may need TLS. */
bool finder_may_be_secure(void);

/* Blocks. Replaces the places with those worth trying now. Never while a connection is open. */
void finder_look(finder_places *places, failure *why);
void finder_free(finder_places *places);

/* The id of the only server to join, or NULL for any. */
const char *finder_wanted_id(void);

/* A server has let this speaker in. `id` is "" if it has none. */
void finder_joined(const address *server, const char *id);

/* For the log: what is being waited for, after a round that ended for this cause. */
void finder_explain(failure *cause);
