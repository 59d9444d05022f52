/* The address at which guests' phones can reach the server. */
#pragma once

#include <jansson.h>

#include "os/failure.h"

typedef struct {
    const char *chosen; /* --public-url, or NULL */
    const char *listen; /* --listen, or NULL */
    int port;
    bool secure;
} public_url_settings;

void public_url_init(public_url_settings settings);

bool public_url_check(const char *url, failure *why);

/* As --public-url does, until the server stops. */
bool public_url_choose(const char *url, failure *why);

/* Nobody has given the address, and the server's own may be a container's. */
bool public_url_may_be_behind_nat(void);

/* The best guess, ending in a slash. It follows the machine from one network to another. */
const char *public_url_root(void);

/* For the caller to free. */
char *public_url_of_session(const char *name);

/* By localhost, for the caller to free. NULL if the server does not listen there, or has a certificate to match. */
char *public_url_on_this_machine(void);

/* A new list of the other addresses that might work, best first. */
json_t *public_url_others(void);
