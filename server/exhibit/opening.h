/* A session's day: opening and closing by its hours, and the hooks that go with them. */
#pragma once

#include "server/exhibit/exhibit_state.h"
#include "server/exhibit/wall_time.h"

/* The time of day that all of these go by. */
void opening_use_calendar(calendar (*read)(void));
calendar opening_today(void);

/* For a new session, before it can start. */
void opening_begin(struct session *session, frame_time now);
void opening_tick(struct session *session, frame_time now);

json_t *opening_save(const struct session *session);
bool opening_restore(struct session *session, const json_t *saved, failure *why);

/* The host has asked it to play, or to stop. */
void opening_note_wish(struct session *session, bool to_play, frame_time now);

/* Has speakers open their sound cards, if they were resting. Returns the first frame at which a signal can sound. */
frame_time opening_wake(struct session *session, frame_time now);

/* Out of hours, and not kept open by the host. */
bool opening_is_closed(const struct session *session);

/* When the hours next open or close it, with "to", "local" and "in_seconds"; NULL if they do not within a year. */
json_t *opening_describe_change(const struct session *session);

/* Today and the six days after, each with the minutes in which it will play as things stand. */
json_t *opening_describe_week(const struct session *session);

/* "playing", "pause", "closed", "stopped", or "waiting" for a speaker or its song. */
const char *opening_state(const struct session *session, frame_time now);
