/* The secret token that the server knows this speaker by, kept across restarts. */
#pragma once

#include "os/failure.h"
#include "os/hash.h"

typedef struct {
    hash token;
    int instance; /* from 1: each speaker that runs at once from one state folder has an identity of its own */
    char *path;
} identity;

/* `folder` NULL is the XDG one. A token that cannot be saved is logged, and lasts for this run. */
bool identity_load(identity *self, const char *folder, failure *why);

void identity_replace(identity *self, hash token);
