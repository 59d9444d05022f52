/* Streams of what happens in a session, as server-sent events, for the host. */
#pragma once

#include "server/http/http.h"
#include "server/race/race_state.h"

/* Answers the request with a stream that starts with the session's status. */
bool events_follow(http_request *request, struct session *session, frame_time now, failure *why);

/* The room's key has changed hands. */
void events_end_for_room_keys(const struct session *session);

/* Changes to a session that come together make one event. */
void events_follow_session(const session_event *event);
void events_follow_race(const race *self, frame_time now);
void events_follow_library(void);

/* A room's own songs have changed. */
void events_follow_room_songs(const struct session *session);
