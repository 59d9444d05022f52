/* A copy of what there is to say about each of a session's speakers, so that an answer about a crowd can be written
 * off the loop. */
#pragma once

#include "server/exhibit/health.h"
#include "server/http/http.h"

typedef struct {
    speaker seen; /* whose pointers are not to be followed. One that is missing has only a name */
    bool is_missing;
    layer_set layers;
    char *problem; /* NULL if it is healthy */
    const char *problem_code;
} speaker_row;

typedef struct speaker_list {
    char session_name[SESSION_MAX_NAME_BYTES + 1];
    char *layer_names[SONG_MAX_LAYERS + 1]; /* ends with NULL */
    const song *packed;                     /* only while it is being filled */
    int count;
    speaker_row *lines;
    json_t *list;              /* within the answer, for speaker_list_answer() to fill */
    struct speaker_list *next; /* another session's, or NULL */
} speaker_list;

speaker_list *speaker_list_of_seats(const struct session *session, frame_time now);

/* Every session's, each with its listed speakers first, whether or not they have joined. */
speaker_list *speaker_list_of_health(frame_time now);

/* With those that follow it. */
void speaker_list_free(speaker_list *first);

typedef json_t *speaker_row_describer(const speaker_row *line, char *const layer_names[]);

/* Takes over `answer` and the lists, and returns as a handler does. `request` may be NULL. */
json_t *speaker_list_answer(http_request *request, json_t *answer, speaker_list *first,
                            speaker_row_describer *describe);
