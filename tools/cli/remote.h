/* Calls a server's API, and waits for the answer. */
#pragma once

#include <jansson.h>

#include "net/dial.h"

typedef struct {
    address server;
    char *host_key;
    struct addrinfo *found;
    void (*on_event)(const json_t *event); /* for a call that is answered with a stream */
    failure why;                           /* of the last call that failed */
} remote;

/* From --server and --session, which may be NULL. Ends the program if either is wrong. */
remote remote_from_options(const char *url, const char *session);

/* `state_dir` may be NULL. */
bool remote_open(remote *self, const char *state_dir);

void remote_close(remote *self);

/* The path is below /api/. Takes over `body`, which may be NULL. Returns the answer, or NULL on failure. */
__attribute__((format(printf, 4, 5))) json_t *remote_call(remote *self, const char *method, json_t *body,
                                                          const char *path_format, ...);
