/* Carries out the commands of net/commands.def. See docs/api.md. */
#pragma once

#include "server/http/http.h"
#include "server/session/session.h"

void api_route(http_request *request, frame_time now);

/* How large a body a route takes. Sets `sender` if that is more than a guest may send. */
size_t api_body_limit(const char *method, const char *path, command_role *sender);

/* Drops the unfinished uploads of rooms that have ended, or that have sent nothing for a while. */
void api_drop_idle_uploads(frame_time now);

/* A call that did not come over HTTP. `path` is below /api/. NULL on failure. */
json_t *api_perform(const char *method, const char *path, const json_t *body, frame_time now, failure *why);
