/* The address that users give: http://HOST:PORT/, perhaps under a proxy's path, perhaps with s/SESSION/ after it. */
#pragma once

#include "os/failure.h"

enum { DEFAULT_PORT = 4440, SESSION_MAX_NAME_BYTES = 32 };

#define DEFAULT_SESSION "main"
#define DEFAULT_URL "http://localhost:4440/"

typedef struct {
    int port;
    bool secure;
    char host[256];      /* a name or a number, without brackets */
    char authority[272]; /* for the Host header and for messages */
    char root[256];      /* the server's own path, from slash to slash */
    char session[SESSION_MAX_NAME_BYTES + 1];
} address;

/* With no scheme it is plain HTTP and the port is Tutti's own; with one, it is read as a browser would. */
bool address_parse(const char *url, address *parsed, failure *why);

/* Session names go into paths as they are. */
bool address_check_session(const char *name, failure *why);
