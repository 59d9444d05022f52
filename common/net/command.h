/* The commands of `tutti ctl` and of OSC. Each is one call to the API. */
#pragma once

#include <jansson.h>

#include "os/failure.h"

typedef enum {
    ANSWER_NONE,
    ANSWER_STATUS,
    ANSWER_EVENTS,
    ANSWER_OUTCOME,
    ANSWER_SONGS,
    ANSWER_MIX,
    ANSWER_SESSIONS,
    ANSWER_SPEAKER,
    ANSWER_RACE,
    ANSWER_LEADERBOARD,
    ANSWER_HEALTH,
    ANSWER_KINDS
} answer_kind;

typedef struct {
    const char *method, *pattern;
    const char *session; /* that the command itself names, or NULL */
    const char *speaker; /* as the user named it, or NULL; the API's `find` gives its id */
    json_t *body;        /* the caller's; may be NULL */
    answer_kind answer;
} command;

/* The result points into `words`. */
bool command_parse(char *const words[], int count, command *parsed, failure *why);

/* Below /api/, for the caller to free. */
char *command_path(const command *self, const char *session, const char *speaker_id);
