/* libwebsockets on the loop. On its own poll() loop that library spends 250 us a message at 1,000 sockets, and
 * busy-waits for short timers. */
#pragma once

#include <libwebsockets.h>

#include "net/loop.h"
#include "os/failure.h"

/* The caller sets `protocols` and any TLS settings in `info`. Nothing listens: sockets are adopted. */
bool loop_open(struct lws_context_creation_info *info, failure *why);

struct lws_context *loop_context(void);
struct lws_vhost *loop_vhost(void);
