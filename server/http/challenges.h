/* Makes each signature good once. A challenge names this run of the server and has a number of its own, so giving one
 * out stores nothing, and a crowd that asks for them takes nothing from those who hold a key. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "os/failure.h"

/* The code for a request that may be signed anew and sent again. */
#define CHALLENGE_STALE "challenge_stale"

/* A new one, as a string. */
json_t *challenges_issue(void);

/* Call it only for a signature that is right. False if the challenge is stale, or has had that count. */
bool challenges_use(const char *challenge, uint32_t count, failure *why);
