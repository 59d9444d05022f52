/* Reads the commands of `tutti ctl` and of OSC. Each is one call to the API; commands.def lists them. */
#pragma once

#include <jansson.h>

#include "os/failure.h"

/* Who may give a command besides the host, who may give them all. */
typedef enum { ROLE_STAFF, ROLE_HOST, ROLE_ROOM, ROLE_ANYONE } command_role;

typedef struct {
    int index; /* among the CTL rows */
    const char *method, *path;
    const char *session; /* that the command itself names, or NULL */
    const char *speaker; /* as the user named it, or NULL; the API's `find` gives its id */
    json_t *body;        /* the caller's; may be NULL */
} command;

/* The result points into `words`. */
bool command_parse(char *const words[], int count, command *parsed, failure *why);

/* Below /api/, for the caller to free. */
char *command_path(const command *self, const char *session, const char *speaker_id);

/* A line for each command whose first word is `topic` or, with "", that is one word. For the caller to free. */
char *command_help(const char *topic);
