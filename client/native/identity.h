/* The secret token that the server knows this speaker by, kept across restarts. */
#pragma once

#include <jansson.h>

#include "os/failure.h"
#include "os/hash.h"

typedef struct {
    hash token;
    int instance; /* from 1: each speaker that runs at once from one state folder has an identity of its own */
    char *folder; /* the instance's */
} identity;

/* Takes the identity that suits this name and device best, as identity_choice.h judges. Any of the three may be NULL.
 * Once in a process. It blocks while a speaker that has borrowed this one's identity gives it back. */
bool identity_load(identity *self, const char *folder, const char *name, const char *device, failure *why);

void identity_replace(identity *self, hash token);

/* What the last server gave to stand in for the token; empty if none has. Keeping "" drops it. */
const char *identity_pass(void);
void identity_keep_pass(const char *pass);

/* The answer to the server's `prove`, whose challenge is empty if the pass is another server's. */
json_t *identity_prove(const char *challenge);

/* Whether the speaker that this one borrowed its identity from has started. The loop has then been stopped, and the
 * program must start again. */
bool identity_is_asked_back(void);
