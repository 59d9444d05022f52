/* /health and /metrics, for monitors. Without a key they tell nothing of any one speaker. */
#pragma once

#include "server/http/http.h"
#include "server/session/speaker.h"

void metrics_send_health(http_request *request);
void metrics_send(http_request *request, frame_time now);
