/* Checks the keys of the host, the staff and rooms, as bearer tokens or by signatures, and slows those who guess at
 * them. */
#pragma once

#include "net/address.h"
#include "net/command.h"
#include "net/signature.h"

/* A key that the server accepts, and what it is good for. */
typedef struct {
    hash id, secret;
    command_role role;
    bool is_long;                             /* so it cannot be guessed at any rate */
    char session[SESSION_MAX_NAME_BYTES + 1]; /* the only one that a room's key is good for */
} known_key;

/* What a request has shown. */
typedef struct {
    bool has_key;
    known_key key; /* a copy, since a room may end while a request is on its way */
    bool is_signed;
    signature signature;
} credentials;

/* `staff_key` must outlast the server. */
void keys_set(const char *host_key, const char *staff_key);
const char *keys_staff(void);

/* Fills in `key`, which must stay where it is until it is removed. */
void keys_add_for_room(known_key *key, const hash *secret, const char *session_name);
void keys_remove(const known_key *key);

typedef struct {
    const char *authorization, *method, *path;
    const char *address; /* of the sender */
    double now_s;
} key_claim;

/* Finds the key, unless `shown` has it already: a signature is good only once. The body is left to the caller,
 * and so is a room's session. */
bool keys_check(const key_claim *claim, command_role least, credentials *shown, failure *why);

/* Puts a secret in an answer. For a signed request it goes under "sealed", where only the key's holder can read it.
 * An answer has one at most. Returns the answer. */
json_t *keys_add_secret(json_t *answer, const credentials *shown, const char *name, const char *secret);
