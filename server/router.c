#include "server/router.h"

#include <string.h>

#include "server/api.h"
#include "server/effects_files.h"
#include "server/exhibit/metrics.h"
#include "server/pages.h"
#include "server/qr.h"
#include "server/song_files.h"

bool router_match(const char *pattern, const char *path, route_match *match) {
    *match = (route_match){0};
    for (int count = 0; *pattern; pattern++) {
        const size_t length = *pattern == '*' ? strcspn(path, "/") : *pattern == *path;
        if (!length || length >= sizeof *match->names) return false;
        if (*pattern == '*') memcpy(match->names[count++], path, length);
        path += length;
    }
    return !*path;
}

void router_route(http_request *request) {
    route_match match;
    if (strncmp(request->path, "/api/", 5) == 0)
        api_route(request);
    else if (strcmp(request->path, "/qr") == 0)
        qr_send(request, DEFAULT_SESSION);
    else if (router_match("/s/*/qr", request->path, &match))
        qr_send(request, match.names[0]);
    else if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0)
        http_send_error(request, HTTP_STATUS_METHOD_NOT_ALLOWED, "%s does not take %s", request->path, request->method);
    else if (strcmp(request->path, "/health") == 0)
        metrics_send_health(request);
    else if (strcmp(request->path, "/metrics") == 0)
        metrics_send(request);
    else if (router_match("/songs/*/*", request->path, &match))
        song_files_send(request, match.names[0], match.names[1]);
    else if (router_match("/s/*/songs/*/*", request->path, &match))
        song_files_send(request, match.names[1], match.names[2]);
    else if (router_match("/effects/*", request->path, &match))
        effects_files_send(request, match.names[0]);
    else if (router_match("/s/*/effects/*", request->path, &match))
        effects_files_send(request, match.names[1]);
    else if (!pages_send(request))
        http_send_error(request, HTTP_STATUS_NOT_FOUND, "there is nothing at %s", request->path);
}

bool router_session_of_socket(struct lws *connection, char name[SESSION_MAX_NAME_BYTES + 1], failure *why) {
    char path[HTTP_MAX_PATH_BYTES] = "";
    route_match match = {{DEFAULT_SESSION}};
    lws_hdr_copy(connection, path, sizeof path, WSI_TOKEN_GET_URI);
    if (strcmp(path, "/ws") != 0 && !router_match("/s/*/ws", path, &match))
        return FAIL(why, "%.200s is no place to join: the address ends in / or /s/SESSION/", path);
    if (!address_check_session(match.names[0], why)) return false;
    memcpy(name, match.names[0], SESSION_MAX_NAME_BYTES + 1);
    return true;
}
