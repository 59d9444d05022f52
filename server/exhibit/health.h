/* Whether the exhibit is doing its job: the problems of the server, of its sessions and of the speakers that count,
 * which are the listed ones, and other native ones unless the session is pinned. */
#pragma once

#include "server/exhibit/speaker_health.h"

/* Visits a session's listed speakers, and then the others, but for a pinned one's spares. `self` is NULL for one that
 * is missing. */
typedef void health_visitor(const struct session *session, const char *name, const speaker *self,
                            health_problem problem, void *context);
void health_visit(const struct session *session, frame_time now, health_visitor *visit, void *context);

/* Of one that is visited: false for a guest's phone. */
static inline bool health_counts(const speaker *self) { return !self || self->listed || !self->is_phone; }

/* Why OSC is not being taken although it should be, or NULL. The text must last. */
void health_set_osc_problem(const char *text);

/* A list of objects with "session", "speaker", "code" and "text". */
json_t *health_problems(frame_time now);

/* As of the last tick, so that asking costs nothing. */
int health_problem_count(void);
bool health_lacks_songs(void);

/* Once a second: logs problems that last, in the fault log too, and runs the hooks for them. */
void health_tick(frame_time now);

void health_free(void);
