/* tutti ctl race. */
#pragma once

#include "tools/cli/remote.h"

/* One call to the API. */
typedef struct {
    const char *method, *path; /* below the session's race */
    const char *speaker;       /* as the user named it, if the call is on one */
    json_t *body;
    void (*print)(const json_t *answer);
} race_request;

/* From the words after "race". A mistake ends the program. */
race_request ctl_race_parse(char **words, int count);

/* One line, with no end. */
void print_race_heading(const json_t *status);
