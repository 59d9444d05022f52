/* A speaker's WebSocket: its frames and its life. What the messages mean is in join.h. */
#pragma once

#include "net/inbox.h"
#include "server/allowance.h"
#include "server/session.h"
#include "server/state_message.h"

typedef struct speaker_socket {
    struct lws *connection;
    inbox message;
    char session_name[SESSION_MAX_NAME_BYTES + 1];
    allowance texts, frames;
    bool state_due, dismissed, closing;
    lws_dll2_t in_fan_out;
    const char *refusal; /* the code for the error, when a message is refused for more than being bad */

    /* From its hello. */
    bool greeted, is_phone;
    double greeted_s;
    hash identity, nonce;
    char name[SPEAKER_MAX_NAME_BYTES + 1], version[SPEAKER_MAX_VERSION_BYTES + 1];
    uint32_t playing_epoch;

    speaker *owner; /* NULL before the hello, and while a newcomer has its seat and it is being challenged */
    hash new_token; /* empty unless it turned out to be a twin */

    unsigned race_due;    /* see race/news.c */
    struct race *watched; /* by a console, which is no speaker */
} speaker_socket;

int speaker_socket_on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                            size_t size);

/* Sends the speaker its whole state when its socket next has room, so a slow reader builds up no queue. */
void speaker_socket_notify(speaker *self);

/* For fan_out.c: now, unless the socket is full. */
void speaker_socket_send_state(speaker_socket *socket, state_draft *draft);

/* Takes the socket from its speaker, and closes it unless it answers a challenge. */
void speaker_socket_challenge(speaker_socket *socket);

/* Tells the speaker that the host has removed it, and then closes its socket. */
void speaker_socket_dismiss(speaker *self);

/* Closes it without a word; its speaker, if it has one, keeps the seat. */
void speaker_socket_close(speaker_socket *socket);

/* Closes the speaker's socket, if it has one. */
void speaker_socket_drop(speaker *self);
