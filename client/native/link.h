/* The WebSocket to the server, which reconnects by itself for as long as it takes. */
#pragma once

#include <jansson.h>

#include "core/follower/messages.h"
#include "net/dial.h"

typedef struct {
    void (*reached)(const struct addrinfo *numeric); /* something listens there; may come several times */
    void (*opened)(void);
    refusal_kind (*message)(json_t *message, failure *why); /* a refusal ends the connection */
    void (*binary)(const uint8_t *bytes, size_t size, double arrived_ns);
    void (*closed)(void); /* also ends a try that never opened */
} link_events;

/* Opens the loop. The finder says where to connect. */
bool link_start(link_events events, failure *why);

/* Whether the host has removed this speaker, which stops the loop and all reconnecting. */
bool link_was_removed(void);

/* Call it before the loop closes. */
void link_stop(void);

/* For requests to the address that is connected. False while there is none. */
bool link_route(dial_request *request);

/* Each does nothing unless the connection is open and has room. This one takes over `message`. */
void link_send(json_t *message);
void link_send_probe(const uint8_t *bytes);

/* Gives up on the connection, and makes a new one. */
void link_drop(const char *cause);
