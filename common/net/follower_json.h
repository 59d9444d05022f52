/* A follower's messages as JSON. Pages run this too, so it uses only what web/shim/jansson.h has. */
#pragma once

#include "core/follower/follower.h"
#include "net/wire.h"

/* Who says hello. */
typedef struct {
    const char *token, *nonce, *name;
    const char *server_id; /* of the only server that it will join, or NULL */
    bool is_phone;         /* which takes over from its own earlier tab */
    const char *pass;      /* from the server that it joined last, and sent in the token's place; or NULL */
    bool must_exist;       /* the session, rather than be made by this hello */
} speaker_identity;

json_t *follower_json_hello(const follower *self, const speaker_identity *who);

json_t *follower_json_report(const report_message *report);

/* Gives the follower a message from the server, which is not trusted, and sets `answer` to what to send back, or NULL.
 * After false the connection should end, and the follower's `refusal` says when to try again. */
bool follower_json_take(follower *self, const json_t *message, double now_ns, json_t **answer, failure *why);
