/* The control API. Every call needs the host key. See docs/api.md. */
#pragma once

#include "server/http.h"
#include "server/session.h"

typedef struct {
    session *group;        /* the one that the path names, if it names one */
    speaker *target;       /* likewise */
    const char *item;      /* the part of the path that stood for a second star */
    http_request *request; /* for a handler that answers it by itself, and then returns json_null() */
    json_t *body;          /* has only the keys that the route lists */
    int status;            /* for a failure: 400 unless the handler sets another */
    failure why;
} api_call;

/* Returns the answer, or NULL after setting `why`. */
typedef json_t *api_handler(api_call *call);

void api_route(http_request *request);

/* How large a body the host may send to a path. */
size_t api_body_limit(const char *path);

/* A call of common/net/command.h that did not come over HTTP. `path` is below /api/. NULL on failure. */
json_t *api_perform(const char *method, const char *path, const json_t *body, failure *why);

/* In api_session.c. */
api_handler api_get_server, api_list_songs, api_list_sessions, api_make_session, api_get_session, api_change_session,
    api_end_session;
api_handler api_play, api_stop, api_switch, api_choose_song, api_change_layer, api_follow;

/* In api_speaker.c. */
api_handler api_look_up_speaker, api_change_speaker, api_identify_speaker, api_remove_speaker;

/* By its id. NULL on failure. */
speaker *api_find_speaker(const session *group, const char *id, failure *why);
