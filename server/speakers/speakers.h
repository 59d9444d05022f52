/* The speakers' side of the server, as the folders above it need it. */
#pragma once

#include "server/session/session.h"

/* The WebSocket's frames and its life, for http_open(). */
const struct lws_protocols *speakers_protocol(void);

/* Sends whatever the event makes due. */
void speakers_follow_session(const session_event *event);

/* Tells the speaker that the host has removed it, and takes its seat. */
void speakers_dismiss(speaker *self, frame_time now);

/* Has every speaker say hello again. */
void speakers_drop_all(void);

/* Hands a room's key to its next host, which must be connected. */
void speakers_send_key(const speaker *self, const hash *key);
