#include "server/api/router.h"

#include <string.h>

#include "server/api/api.h"
#include "server/api/metrics.h"
#include "server/api/song_files.h"
#include "server/http/pages.h"
#include "server/http/qr.h"
#include "server/http/route.h"
#include "server/rooms/rooms.h"
#include "server/speakers/server_clock.h"

void router_route(http_request *request) {
    route_match match;
    if (strncmp(request->path, "/api/", 5) == 0)
        api_route(request, server_clock_frame());
    else if (strcmp(request->path, "/qr") == 0)
        qr_send(request, DEFAULT_SESSION);
    else if (route_matches("/s/*/qr", request->path, &match))
        qr_send(request, match.names[0]);
    else if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0)
        http_send_error(request, "wrong_method", "%s does not take %s", request->path, request->method);
    else if (strcmp(request->path, "/challenge") == 0)
        http_send_challenge(request);
    else if (strcmp(request->path, "/rooms.json") == 0)
        http_send_json(request, HTTP_OK, json_pack("{sb}", "open", rooms_are_open()));
    else if (strcmp(request->path, "/health") == 0)
        metrics_send_health(request);
    else if (strcmp(request->path, "/metrics") == 0)
        metrics_send(request, server_clock_frame());
    else if (route_matches("/songs/*/*", request->path, &match))
        song_files_send(request, match.names[0], match.names[1]);
    else if (route_matches("/s/*/songs/*/*", request->path, &match))
        song_files_send(request, match.names[1], match.names[2]);
    else if (route_matches("/effects/*", request->path, &match))
        song_files_send_effects(request, match.names[0]);
    else if (route_matches("/s/*/effects/*", request->path, &match))
        song_files_send_effects(request, match.names[1]);
    else if (!pages_send(request))
        http_send_error(request, "not_found", "there is nothing at %s", request->path);
}
