/* The secret token that the server knows this speaker by, kept across restarts. */
#pragma once

#include "os/failure.h"
#include "os/hash.h"

typedef struct {
    hash token;
    int instance; /* from 1: each speaker that runs at once from one state folder has an identity of its own */
    char *folder; /* the instance's */
    hash role;    /* of the name and the device that it was started with */
} identity;

/* Takes the free identity that last had this name and device, or else the first that is free. Any of the three
 * may be NULL. A new token that cannot be saved is logged, and made from the machine's id instead. */
bool identity_load(identity *self, const char *folder, const char *name, const char *device, failure *why);

void identity_replace(identity *self, hash token);
