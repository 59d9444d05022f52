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

/* The best guess, ending in a slash. It follows the machine from one network to another. */
const char *public_url_root(void);

/* For the caller to free. */
char *public_url_of_session(const char *name);

/* A new list of the other addresses that might work, best first. */
json_t *public_url_others(void);
