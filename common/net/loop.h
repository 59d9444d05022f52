/* The process's one event loop: libuv's default loop, with libwebsockets on it. On its own poll() loop that
 * library spends 250 us a message at 1,000 sockets, and busy-waits for short timers. */
#pragma once

#include <libwebsockets.h>
#include <uv.h>

#include "os/failure.h"

/* The caller sets `protocols` and any TLS settings in `info`. Nothing listens: sockets are adopted. */
bool loop_open(struct lws_context_creation_info *info, failure *why);

struct lws_context *loop_context(void);
struct lws_vhost *loop_vhost(void);

/* Runs until loop_stop(), SIGINT or SIGTERM. */
void loop_run(void);
void loop_stop(void);
bool loop_is_stopping(void);

/* Closes every connection and handle, and waits for the background work that has begun. */
void loop_close(void);

/* A timer on the loop, not yet started. */
void loop_timer_init(uv_timer_t *timer, void *data);

/* Runs `work` on another thread, then `done`, unless it is NULL, on the loop, each with `job`. */
void loop_background(void (*work)(void *job), void (*done)(void *job), void *job);
