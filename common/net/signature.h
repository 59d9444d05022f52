/* How a request shows that its sender holds a key without sending it. docs/security.md has the format. */
#pragma once

#include <stdint.h>

#include "os/hash.h"

#define SIGNATURE_SCHEME "Tutti "

enum { SIGNATURE_CHALLENGE_BYTES = 64 };

typedef struct {
    hash key_id;
    char challenge[SIGNATURE_CHALLENGE_BYTES];
    uint32_t count; /* of the requests with that challenge, from 1 */
    hash body, proof;
} signature;

/* A key's secret is its hash. This names it in public. */
hash signature_key_id(const hash *secret);

/* What `proof` must be. `path` is decoded, and starts at the server's root. */
hash signature_proof(const signature *self, const hash *secret, const char *method, const char *path);

/* The Authorization header of the first request with a challenge, for the caller to free. */
char *signature_header(const char *key, const char *challenge, const char *method, const char *path, const char *body);

/* False if the header is of another scheme, or malformed. */
bool signature_parse(const char *header, signature *parsed);

/* A speaker's answer to the challenge that follows its pass. `identity` is the hash of its token. */
hash signature_join_proof(const hash *identity, const char *challenge);
