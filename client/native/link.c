#include "client/native/link.h"

#include <stdlib.h>
#include <string.h>

#include "client/native/finder.h"
#include "core/clock/probe.h"
#include "net/inbox.h"
#include "net/websocket.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/monotonic.h"
#include "os/text.h"

enum { FIRST_REST_MS = 25, LONGEST_REST_MS = 600, REFUSED_REST_MS = 5000 };

/* A lost packet would cost a handshake up to a second, so one that is slow gets rivals, and the first to open wins. */
enum { MAX_RIVALS = 4, RIVAL_MS = 50 };

/* To wait for an address, round by round. Most are shorter than TCP takes to repeat a SYN, so that neither a dead
 * address nor a server that was off holds things up. A few are long enough for any network. */
static const int TRIES_MS[] = {300, 400, 800, 400, 1600, 400, 400, 400, 400, 400, 400, DIAL_LONGEST_MS};

static link_events events;
static finder_places places;
static int place;
static const struct addrinfo *trying; /* one of that place's */
static struct lws *connection, *rivals[MAX_RIVALS];
static int rival_count;
static bool is_open, was_welcomed, was_refused, is_looking, removed, stopped;
static inbox message;
static uv_timer_t timer, rival_timer;
static size_t round_count;
static int rest_ms = FIRST_REST_MS;
static failure cause, look_up_cause, refusal, last_logged;

static void try_address(void);
static int on_event(dial_caller *self, struct lws *source, enum lws_callback_reasons reason, void *in, size_t size);

static dial_caller caller = {on_event};

static void look_up(void *unused) {
    (void)unused;
    finder_look(&places, &look_up_cause);
}

static void on_looked_up(void *unused) {
    (void)unused;
    is_looking = false;
    place = 0;
    trying = places.count ? places.numbers[0] : NULL;
    cause = look_up_cause;
    refusal.text[0] = 0;
    if (stopped)
        finder_free(&places);
    else
        try_address();
}

/* Each time round the server is looked for again, in case it has moved. */
static void start_round(uv_timer_t *unused) {
    (void)unused;
    is_looking = true;
    loop_background(look_up, on_looked_up, NULL);
}

static void rest(void) {
    if (strcmp(cause.text, last_logged.text) != 0 && !loop_is_stopping()) log_line("%s", cause.text);
    last_logged = cause;
    if (was_refused) rest_ms = REFUSED_REST_MS;
    was_refused = false;
    /* A little at random, so that a room does not come back all at once. */
    uv_timer_start(&timer, start_round, rest_ms + arc4random_uniform(rest_ms / 4), 0);
    rest_ms = 2 * rest_ms < LONGEST_REST_MS ? 2 * rest_ms : LONGEST_REST_MS;
}

static void try_next(uv_timer_t *unused) {
    (void)unused;
    trying = trying->ai_next;
    if (!trying && ++place < places.count) trying = places.numbers[place];
    try_address();
}

/* All but `connection`. */
static void forget_rivals(void) {
    uv_timer_stop(&rival_timer);
    while (rival_count)
        if (rivals[--rival_count] != connection) dial_abandon(rivals[rival_count]);
}

static void forget_connection(void) {
    forget_rivals();
    if (connection) dial_abandon(connection);
    connection = NULL;
    inbox_clear(&message);
}

static void end_connection(void) {
    const bool had_joined = was_welcomed;
    is_open = was_welcomed = false;
    forget_connection();
    events.closed();
    if (removed) return;
    if (!had_joined) {
        uv_timer_start(&timer, try_next, 0, 0);
        return;
    }
    failure_set(&cause, "lost the server at %s: %s; trying again", places.servers[place].authority, cause.text);
    rest();
}

static void on_try_timeout(uv_timer_t *unused) {
    (void)unused;
    dial_explain(NULL, &cause);
    end_connection();
}

static void add_rival(uv_timer_t *unused) {
    (void)unused;
    const address *server = &places.servers[place];
    char *path = text_format("s/%s/ws", server->session);
    uv_timer_start(&rival_timer, add_rival, RIVAL_MS, 0);
    struct lws *added = dial((dial_request){server, trying, NULL, path}, &caller);
    free(path);
    if (!uv_is_active((uv_handle_t *)&rival_timer)) return; /* it has failed already, and been dealt with */
    if (added) rivals[rival_count++] = added;
    if (rival_count == (round_count ? 1 : MAX_RIVALS)) uv_timer_stop(&rival_timer);
    if (!added) end_connection();
}

static void try_address(void) {
    if (!trying) {
        if (*refusal.text) cause = refusal; /* which says more than any silence */
        finder_explain(&cause);
        round_count++;
        rest();
        return;
    }
    uv_timer_start(&timer, on_try_timeout, TRIES_MS[round_count % (sizeof TRIES_MS / sizeof *TRIES_MS)], 0);
    dial_explain(NULL, &cause);
    add_rival(NULL);
}

static void take_refusal(refusal_kind kind) {
    if (kind == REFUSAL_STRANGER) { /* ours may be at the next address, or here in a moment */
        if (!*refusal.text) failure_set(&refusal, "a different server answers at %s", places.servers[place].authority);
        return;
    }
    refusal = cause;
    was_refused = true;
    removed = kind == REFUSAL_FINAL;
    if (removed) loop_stop();
}

static bool take_text(void) {
    json_t *parsed = json_text_parse(message.content.bytes, message.content.size, &cause);
    const refusal_kind refused = parsed ? events.message(parsed, &cause) : REFUSAL_BAD;
    if (refused) {
        take_refusal(refused);
    } else if (!was_welcomed && strcmp(fields_text(parsed, "type"), "state") == 0) {
        uv_timer_stop(&timer);
        finder_joined(&places.servers[place], fields_text(parsed, "server"));
        was_welcomed = true;
        rest_ms = FIRST_REST_MS;
        round_count = 0;
        last_logged.text[0] = 0;
    }
    json_decref(parsed);
    return !refused;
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
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER: /* something is there, and is worth waiting for */
        uv_timer_start(&timer, on_try_timeout, DIAL_LONGEST_MS, 0);
        events.reached(trying);
        return 0;
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        forget_rivals();
        is_open = true;
        uv_timer_start(&timer, on_try_timeout, DIAL_LONGEST_MS, 0); /* until its first state */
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

bool link_was_removed(void) { return removed; }

bool link_start(link_events handlers, failure *why) {
    events = handlers;
    if (!dial_open_loop(&(address){.secure = finder_may_be_secure()}, why)) return false;
    loop_timer_init(&timer, NULL);
    loop_timer_init(&rival_timer, NULL);
    start_round(NULL);
    return true;
}

void link_stop(void) {
    forget_connection();
    if (!is_looking) finder_free(&places);
    uv_timer_stop(&timer);
    is_open = false;
    stopped = true;
}

bool link_route(dial_request *request) {
    request->server = is_open ? &places.servers[place] : NULL;
    request->numeric = trying;
    return is_open;
}

void link_send(json_t *to_send) {
    if (is_open && !lws_partial_buffered(connection))
        websocket_send(connection, to_send);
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
