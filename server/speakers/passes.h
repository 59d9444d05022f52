/* A pass is a speaker's identity, encrypted by the server for itself. A speaker that brings one proves that it has the
 * token without sending it, and the server need remember nobody. A pass is no secret. */
#pragma once

#include <jansson.h>

#include "os/hash.h"

/* Passes last as long as this key does. */
void passes_set_key(const char *key);

/* As a string. */
json_t *passes_issue(const hash *identity);

/* False unless the pass is one of this server's. */
bool passes_open(const char *pass, hash *identity);

/* Whether `proof` is the answer to the challenge that only the holder of that identity's token can give. */
bool passes_check_proof(const hash *identity, const hash *challenge, const char *proof);
