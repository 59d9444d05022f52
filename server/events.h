/* Streams of what happens in a session, as server-sent events, for the host. */
#pragma once

#include "server/http.h"
#include "server/session.h"

void events_init(void);

/* Answers the request with a stream that starts with the session's status. */
void events_follow(http_request *request, session *group);

/* Its status has changed. Changes that come together make one event. */
void events_session_changed(const session *group);

/* `what` is joined, ready, away, changed or left. */
void events_speaker(const speaker *self, const char *what);

/* Takes over `data`, an object. */
void events_send(const session *group, const char *name, json_t *data);

/* Ends its streams. */
void events_session_ended(const session *group);
