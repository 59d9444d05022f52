/* Whether the exhibit is doing its job. A speaker is healthy while its sound card takes frames and it has what it
 * should be playing. Those that count are the listed ones, and other native ones unless the session is pinned. */
#pragma once

#include "server/session/session.h"

/* Both are NULL if all is well. The text goes after the speaker's name, and lasts until the next call. */
typedef struct {
    const char *code, *text;
} health_problem;

health_problem health_of_speaker(const speaker *self, frame_time now);

/* Of one that the config lists, from 0, whether or not it has joined. */
health_problem health_of_listed(const struct session *session, int index, frame_time now);

/* Visits a session's listed speakers, and then the others, but for a pinned one's spares. `self` is NULL for one that
 * is missing. */
typedef void health_visitor(const struct session *session, const char *name, const speaker *self,
                            health_problem problem, void *context);
void health_visit(const struct session *session, frame_time now, health_visitor *visit, void *context);

/* Why OSC is not being taken although it should be, or NULL. The text must last. */
void health_set_osc_problem(const char *text);

/* A list of objects with "session", "speaker", "code" and "text". */
json_t *health_problems(frame_time now);

/* As of the last tick, so that asking costs nothing. */
int health_problem_count(void);
bool health_lacks_songs(void);

/* Once a second: logs problems that last, and runs the hooks for them. */
void health_tick(frame_time now);

void health_free(void);
