/* Text frames on a WebSocket. Each function takes over what it sends, and is false if the connection is broken. */
#pragma once

#include <jansson.h>
#include <libwebsockets.h>
#include <stdbool.h>

bool websocket_send(struct lws *connection, json_t *message);
bool websocket_send_text(struct lws *connection, char *text);
