#include "client/native/link.h"

#include <stdlib.h>
#include <string.h>

#include "core/clock/probe.h"
#include "net/inbox.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/monotonic.h"
#include "os/text.h"

/* A first try is given up on sooner than TCP would repeat a lost SYN. */
enum { FIRST_TRY_MS = 200, FIRST_REST_MS = 25, LONGEST_REST_MS = 800, REFUSED_REST_MS = 5000 };

static const address *server;
static link_events events;
static struct addrinfo *found, *trying;
static struct lws *connection;
static bool is_open, stopped;
static inbox message;
static uv_timer_t timer;
static int try_ms = FIRST_TRY_MS, rest_ms = FIRST_REST_MS;
static failure cause, last_logged;

static void try_address(void);
static int on_event(dial_caller *self, struct lws *source, enum lws_callback_reasons reason, void *in, size_t size);

static dial_caller caller = {on_event};

static void look_up(void *unused) {
    (void)unused;
    found = dial_look_up(server, &cause);
}

static void on_looked_up(void *unused) {
    (void)unused;
    trying = found;
    if (stopped && found) freeaddrinfo(found);
    if (!stopped) try_address();
}

/* The name is looked up again each time round, in case the server has moved. */
static void start_round(uv_timer_t *unused) {
    (void)unused;
    if (found) freeaddrinfo(found);
    found = NULL;
    loop_background(look_up, on_looked_up, NULL);
}

static void rest(const char *event) {
    if (strcmp(cause.text, last_logged.text) != 0 && !loop_is_stopping())
        log_line("%s %s: %s; trying again", event, server->authority, cause.text);
    last_logged = cause;
    /* A little at random, so that a room does not come back all at once. */
    uv_timer_start(&timer, start_round, rest_ms + arc4random_uniform(rest_ms / 4), 0);
    rest_ms = 2 * rest_ms < LONGEST_REST_MS ? 2 * rest_ms : LONGEST_REST_MS;
}

static void try_next(uv_timer_t *unused) {
    (void)unused;
    trying = trying->ai_next;
    try_address();
}

static void forget_connection(void) {
    dial_abandon(connection);
    connection = NULL;
    inbox_clear(&message);
}

static void end_connection(void) {
    const bool was_open = is_open;
    is_open = false;
    if (connection) forget_connection();
    if (!was_open) {
        uv_timer_start(&timer, try_next, 0, 0);
        return;
    }
    events.closed();
    rest("lost the server at");
}

static void on_try_timeout(uv_timer_t *unused) {
    (void)unused;
    dial_explain(NULL, &cause);
    if (try_ms < DIAL_LONGEST_MS) try_ms *= 2;
    end_connection();
}

static void try_address(void) {
    if (!trying) {
        rest("cannot reach");
        return;
    }
    char *path = text_format("s/%s/ws", server->session);
    uv_timer_start(&timer, on_try_timeout, try_ms, 0);
    dial_explain(NULL, &cause);
    connection = dial((dial_request){server, trying, NULL, path}, &caller);
    free(path);
    if (!connection) end_connection();
}

static bool take_text(void) {
    json_t *parsed = wire_parse(message.content.bytes, message.content.size, &cause);
    uv_timer_stop(&timer);
    const bool refused = strcmp(wire_text(parsed, "type"), "error") == 0;
    if (refused && strcmp(wire_text(parsed, "code"), "removed") == 0) {
        log_line("the host has removed this speaker");
        loop_stop();
    }
    if (refused) failure_set(&cause, "it said: %s", wire_text(parsed, "error"));
    const bool ok = parsed && !refused && events.message(parsed, &cause);
    json_decref(parsed);
    rest_ms = ok ? FIRST_REST_MS : REFUSED_REST_MS;
    if (ok) last_logged.text[0] = 0;
    return ok;
}

static bool receive(const void *bytes, size_t size) {
    const double arrived_ns = (double)monotonic_ns();
    if (!inbox_add(&message, bytes, size, MAX_SERVER_MESSAGE_BYTES))
        return FAIL(&cause, "its message is over the limit of %d bytes", MAX_SERVER_MESSAGE_BYTES);
    if (!lws_is_final_fragment(connection)) return true;
    if (lws_frame_is_binary(connection))
        events.binary((const uint8_t *)message.content.bytes, message.content.size, arrived_ns);
    else if (!take_text())
        return false;
    inbox_clear(&message);
    return true;
}

static int on_event(dial_caller *self, struct lws *source, enum lws_callback_reasons reason, void *in, size_t size) {
    (void)self;
    connection = source; /* dial() may not have returned it yet */
    switch (reason) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        is_open = true;
        uv_timer_start(&timer, on_try_timeout, DIAL_LONGEST_MS, 0); /* until its first message */
        events.opened();
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        if (receive(in, size)) return 0;
        break;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR: dial_explain(in, &cause); break;
    case LWS_CALLBACK_WSI_DESTROY: break;
    case LWS_CALLBACK_CLIENT_CLOSED: failure_set(&cause, "the connection closed"); break;
    default: return 0;
    }
    end_connection();
    return -1;
}

bool link_start(const address *to, link_events handlers, failure *why) {
    server = to;
    events = handlers;
    if (!dial_open_loop(server, why)) return false;
    loop_timer_init(&timer, NULL);
    start_round(NULL);
    return true;
}

void link_stop(void) {
    if (connection) forget_connection();
    if (is_open || uv_is_active((uv_handle_t *)&timer)) freeaddrinfo(found); /* else a look-up has it */
    uv_timer_stop(&timer);
    is_open = false;
    stopped = true;
}

bool link_route(dial_request *request) {
    request->server = server;
    request->numeric = trying;
    return is_open;
}

void link_send(json_t *to_send) {
    if (is_open && !lws_partial_buffered(connection))
        wire_send(connection, to_send);
    else
        json_decref(to_send);
}

void link_send_probe(const uint8_t *bytes) {
    uint8_t frame[LWS_PRE + PROBE_BYTES];
    memcpy(frame + LWS_PRE, bytes, PROBE_BYTES);
    if (is_open && !lws_partial_buffered(connection))
        lws_write(connection, frame + LWS_PRE, PROBE_BYTES, LWS_WRITE_BINARY);
}

void link_drop(const char *why) {
    if (!is_open) return;
    failure_set(&cause, "%s", why);
    end_connection();
}
