/* All that a speaker needs to know, in one message. It holds no roster, so a join is not news to the others. */
#pragma once

#include "net/websocket.h"
#include "server/speaker.h"

/* The part that a session's speakers share, good for as long as nothing changes. Zero is empty. */
typedef struct {
    const struct session *group;
    timeline plan;
    char *text;
} state_draft;

/* The speaker must have a seat. `new_token` is usually empty. False if the connection is broken. */
bool state_message_send(struct lws *connection, const speaker *self, const hash *new_token, state_draft *draft);

void state_message_clear(state_draft *draft);
