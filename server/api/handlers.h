/* A handler for each route of net/commands.def, and what they share. */
#pragma once

#include "server/http/http.h"
#include "server/http/route.h"
#include "server/library/library.h"
#include "server/session/session.h"

typedef struct {
    route_match path;        /* the parts that stood for its {names} */
    struct session *session; /* the one that the path names, if it names one */
    speaker *speaker;        /* likewise */
    library_entry *song;     /* likewise, unless the call has a room's key */
    const char *room;        /* the code of the room whose key the call has, or NULL */
    http_request *request;   /* for a handler that answers it by itself, and then returns json_null() */
    json_t *body;            /* has only the keys that the route lists */
    frame_time now;
    failure why; /* whose code decides the status */
} api_call;

/* Each returns the answer, or NULL after setting `why`. */
#define ROUTE(handler, ...) json_t *api_##handler(api_call *call);
#define LARGE_ROUTE ROUTE
#define CTL(...)
#include "net/commands.def"

/* For `return REFUSE(call, code, ...)`. */
#define REFUSE(call, code, ...) (failure_set_as(&(call)->why, code, __VA_ARGS__), (json_t *)NULL)

/* The session's status after a request that takes effect at `frame`; NULL for REQUEST_REFUSED. */
json_t *api_describe_outcome(api_call *call, frame_time frame);

/* By its id. NULL on failure. */
speaker *api_find_speaker(const struct session *session, const char *id, failure *why);

/* By the seat, name or id in the body's "speaker". NULL after failing the call. */
const speaker *api_resolve_speaker(api_call *call);

/* For calls on a session or a speaker whose setting the config holds. */
bool api_save_mode(api_call *call);
bool api_save_listed(api_call *call);

/* Takes over a draft of the config, and if `ok` puts it in force and answers as the handler `answer` does. */
json_t *api_finish_edit(api_call *call, json_t *draft, bool ok, json_t *(*answer)(api_call *call));

/* Adds the latest edit's name to an answer, for undoing it. */
json_t *api_name_edit(json_t *answer);

/* Among those that the call's session can play. NULL after failing the call. */
const song *api_find_song(api_call *call, const char *title_or_id);

/* Of the room whose key the call has, or else of the library. False after failing the call. */
bool api_check_no_import(api_call *call);
