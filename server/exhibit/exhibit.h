/* Puts the config into effect on the sessions. */
#pragma once

#include "server/exhibit/exhibit_state.h"

/* Gives a session its part of the config: when it has been made or restored, and when the config has changed. */
void exhibit_adopt(struct session *session, frame_time now);
void exhibit_release(struct session *session);

/* For all sessions, and makes those that only the config has. */
void exhibit_take_config(frame_time now);

/* Finds the playlists' songs again. */
void exhibit_follow_library(frame_time now);

/* Several times a second. */
void exhibit_tick(frame_time now);
