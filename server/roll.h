/* A copy of what there is to say about each of a session's speakers, so that an answer about a crowd can be written
 * off the loop. */
#pragma once

#include "server/http.h"
#include "server/session.h"

typedef struct {
    speaker seen; /* whose pointers are not to be followed. One that is missing has only a name */
    bool is_missing;
    layer_set layers;
    char *problem; /* NULL if it is healthy */
} roll_line;

typedef struct roll {
    char session_name[SESSION_MAX_NAME_BYTES + 1];
    char *layer_names[SONG_MAX_LAYERS + 1]; /* ends with NULL */
    int count;
    roll_line *lines;
    json_t *list;      /* within the answer, for roll_answer() to fill */
    struct roll *next; /* another session's, or NULL */
} roll;

roll *roll_of_seats(const session *group);

/* Every session's, each with its listed speakers first, whether or not they have joined. */
roll *roll_of_health(void);

/* With those that follow it. */
void roll_free(roll *first);

typedef json_t *roll_describer(const roll_line *line, char *const layer_names[]);

/* Takes over `answer` and the rolls, and returns as an api_handler does. `request` may be NULL. */
json_t *roll_answer(http_request *request, json_t *answer, roll *first, roll_describer *describe);
