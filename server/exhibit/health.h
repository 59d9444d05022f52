/* Whether the exhibit is doing its job. A speaker is healthy while its sound card takes frames and it has what it
 * should be playing. Those that count are the listed ones, and other native ones unless the session is pinned. */
#pragma once

#include "server/session.h"

/* One line that goes after the speaker's name, or NULL. It lasts until the next call. */
const char *health_problem(const speaker *self);

/* Likewise for one that the config lists, from 0, whether or not it has joined. */
const char *health_problem_of_listed(const session *group, int index);

/* Visits a session's listed speakers, and then the others, but for a pinned one's spares. `self` is NULL for one that
 * is missing. */
typedef void health_visitor(const session *group, const char *name, const speaker *self, const char *problem,
                            void *context);
void health_visit(const session *group, health_visitor *visit, void *context);

/* A list of objects with "session", "speaker" and "text". */
json_t *health_problems(void);

/* As of the last tick, so that asking costs nothing. */
int health_problem_count(void);

/* Once a second: logs problems that last, and runs the hooks for them. */
void health_tick(void);

void health_free(void);
