/* Checks the host key and the staff key, as bearer tokens or by signatures, and slows those who guess at them. */
#pragma once

#include "net/command.h"
#include "net/signature.h"

/* A key that the server accepts, and what it is good for. */
typedef struct {
    hash id, secret;
    command_role role;
    bool is_long; /* so it cannot be guessed at any rate */
} known_key;

/* What a request has shown. */
typedef struct {
    const known_key *key; /* NULL until it has shown one */
    bool is_signed;
    signature signature;
} credentials;

/* `staff_key` must outlast the server. */
void keys_set(const char *host_key, const char *staff_key);
const char *keys_staff(void);

typedef struct {
    const char *authorization, *method, *path;
    const char *address; /* of the sender */
    double now_s;
} key_claim;

/* Finds the key, unless `shown` has it already: a signature is good only once. The body is left to the caller. */
bool keys_check(const key_claim *claim, command_role least, credentials *shown, failure *why);

/* Puts a secret in an answer. For a signed request it goes under "sealed", where only the key's holder can read it.
 * An answer has one at most. Returns the answer. */
json_t *keys_add_secret(json_t *answer, const credentials *shown, const char *name, const char *secret);
