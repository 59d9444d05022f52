/* This machine's microphone, doing what the server asks of it: for `tutti calibrate` and `tutti-speaker --microphone`.
 * Only findings come out of here, and never sound. One thread, in a process that plays nothing. */
#pragma once

#include <jansson.h>

#include "core/clock/clock_map.h"
#include "os/failure.h"

enum { LISTENING_STEP_MS = 20 };

/* `device` NULL is the default microphone. */
bool listening_open(const char *device, failure *why);
void listening_close(void);

/* The server's latest word, as it arrives. With a `clock`, delays count from server time exactly. With NULL they all
 * have the time that the word took on its way in them too. */
bool listening_take_task(const json_t *task, const clock_map *clock, failure *why);

/* Call it every LISTENING_STEP_MS. Sets `report` to what the server should be told now, or to NULL. */
bool listening_step(json_t **report, failure *why);
