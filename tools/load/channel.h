/* A connection to the server on loopback: one download, or a WebSocket. The sockets are ours, because the kernel's
 * time of arrival keeps this process's own backlog out of the figures, and libwebsockets does not pass it on. */
#pragma once

#include <netinet/in.h>
#include <uv.h>

#include "net/inbox.h"
#include "os/stamped.h"

typedef struct {
    struct sockaddr_in from, to;
} channel_ends;

typedef struct channel channel;

typedef struct {
    void (*opened)(void *owner); /* NULL for a download */
    void (*message)(void *owner, bool is_text, const char *bytes, size_t size, int64_t arrived_ns);
    /* The channel is gone after this. `body` is NULL unless a download came whole, with status 200. */
    void (*closed)(void *owner, const blob *body);
} channel_events;

/* Bound and connecting. `type` is SOCK_STREAM or SOCK_DGRAM. Ends the program if the machine has no more sockets. */
stamped_socket channel_socket(const channel_ends *ends, int type);

channel *channel_open(const channel_ends *ends, const char *path, const channel_events *events, void *owner);

/* Its `closed` is called later. */
void channel_end(channel *self);

/* On an open WebSocket. */
void channel_send(channel *self, bool is_text, const void *bytes, size_t size);
