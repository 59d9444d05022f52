/* Healthy means heard. This is the one judgement of a speaker, for the console, the staff page, /health, metrics and
 * hooks: a listed output that is silent when it should sound has a problem. Out of hours nothing has, since boards may
 * be off. */
#pragma once

#include "server/session/session.h"

/* Both are NULL if all is well. The text goes after the speaker's name, and lasts until the next call. */
typedef struct {
    const char *code, *text;
} health_problem;

/* Whether the whole session has it, whose own problem then says so once. */
bool health_is_shared(health_problem problem);

/* Its device's problem, or else the first of its outputs'. */
health_problem health_of_speaker(const speaker *self, frame_time now);

/* Of one that the config lists, whether or not it has joined; and of one of its outputs. Both count from 0. */
health_problem health_of_listed(const struct session *session, int index, frame_time now);
health_problem health_of_output(const struct session *session, int index, int output, frame_time now);

/* Whether the master fader silences a session that is playing. */
bool health_is_all_muted(const struct session *session);
