/* The process's one event loop: libuv's default loop. loop_lws.h opens it. */
#pragma once

#include <stdbool.h>
#include <uv.h>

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
