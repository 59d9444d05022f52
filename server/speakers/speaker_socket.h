/* A speaker's WebSocket, or that of a console that watches a race. */
#pragma once

#include <libwebsockets.h>

#include "net/inbox.h"
#include "os/allowance.h"
#include "server/session/session.h"

typedef struct speaker_socket {
    struct lws *connection;
    const failure *dismissal; /* why it is being sent away, or NULL */
    inbox message;
    char session_name[SESSION_MAX_NAME_BYTES + 1];
    allowance texts, frames;
    bool state_due, closing;
    bool manifest_due; /* with its first state */
    lws_dll2_t in_fan_out;

    frame_time greeted_at; /* 0 before its hello */
    speaker_hello hello;
    hash nonce;
    speaker *owner;       /* NULL before the hello, and while a newcomer has its seat and it is being challenged */
    hash new_token;       /* until it is sent, if the speaker turned out to be a twin */
    bool is_proving;      /* it has brought a pass, and its hello's identity does not count yet */
    bool pass_due;        /* with its next state */
    hash proof_challenge; /* empty if the pass was not ours */

    unsigned race_due;    /* see race_messages.c */
    struct race *watched; /* by a console */
    bool has_keyboard;    /* its players are the ones that drive */
    lws_dll2_t among_consoles;
} speaker_socket;

/* Takes the socket from its speaker, which keeps its seat. */
void speaker_socket_detach(speaker_socket *socket);

/* Likewise, and closes it unless it answers a challenge. */
void speaker_socket_challenge(speaker_socket *socket);

/* Likewise, and tells it why. The reason must last. */
void speaker_socket_send_away(speaker_socket *socket, const failure *reason);

/* Likewise, and closes it without a word. */
void speaker_socket_close(speaker_socket *socket);

/* These do nothing for a speaker with no socket. The second first tells it that the host has removed it. */
void speaker_socket_drop(speaker *self);
void speaker_socket_dismiss(speaker *self);
