/* What each path leads to. */
#pragma once

#include "server/http/http.h"

void router_route(http_request *request);
