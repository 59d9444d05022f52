#include "server/speaker_socket.h"

#include <string.h>
#include <strings.h>

#include "net/websocket.h"
#include "os/log.h"
#include "os/monotonic.h"
#include "server/fan_out.h"
#include "server/join.h"
#include "server/race/race_socket.h"
#include "server/roster.h"
#include "server/router.h"
#include "server/server_clock.h"

enum { HELLO_TIMEOUT_S = 10, CHALLENGE_TIMEOUT_S = 4 };

/* A page sends up to nine a second while a slider moves. */
static const rate_limit TEXT_LIMIT = {.burst = 200, .per_s = 50};

void speaker_socket_notify(speaker *self) {
    if (!self->socket) return;
    self->socket->state_due = true;
    fan_out_add(self->socket);
}

void speaker_socket_send_state(speaker_socket *socket, state_draft *draft) {
    if (!socket->state_due || !socket->owner || socket->closing) return;
    socket->state_due = lws_partial_buffered(socket->connection);
    if (socket->state_due)
        lws_callback_on_writable(socket->connection);
    else if (!state_message_send(socket->connection, socket->owner, &socket->new_token, draft))
        lws_set_timeout(socket->connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

static void detach(speaker_socket *socket) {
    if (socket->owner) socket->owner->socket = NULL;
    socket->owner = NULL;
    door_settle(socket->connection, false);
}

void speaker_socket_challenge(speaker_socket *socket) {
    detach(socket);
    lws_set_timeout(socket->connection, PENDING_TIMEOUT_USER_OK, CHALLENGE_TIMEOUT_S);
    socket->state_due = true;
    lws_callback_on_writable(socket->connection);
}

void speaker_socket_dismiss(speaker *self) {
    if (!self->socket) return;
    self->socket->dismissed = true;
    self->socket->refusal = "removed";
    speaker_socket_challenge(self->socket);
}

void speaker_socket_close(speaker_socket *socket) {
    detach(socket);
    socket->state_due = false;
    lws_set_timeout(socket->connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

void speaker_socket_drop(speaker *self) {
    if (self->socket) speaker_socket_close(self->socket);
}

/* A close frame's reason is too short for some of these. */
static bool send_error(speaker_socket *socket, const failure *why) {
    return websocket_send(socket->connection,
                          json_pack("{ss so ss}", "type", "error", "error", json_text_line("%s", why->text), "code",
                                    socket->refusal ? socket->refusal : "bad"));
}

static int refuse(speaker_socket *socket, const failure *why) {
    log_line("closed the connection of %s: %s", socket->greeted ? socket->name : door_address(socket->connection),
             why->text);
    socket->closing = true;
    send_error(socket, why);
    lws_close_reason(socket->connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, NULL, 0);
    return -1;
}

static bool take_binary(speaker_socket *socket, int64_t arrived_ns, failure *why) {
    uint8_t frame[LWS_PRE + PROBE_BYTES];
    const blob *request = &socket->message.content;
    if (!probe_is_request((const uint8_t *)request->bytes, request->size))
        return race_socket_take_throttle(socket, (const uint8_t *)request->bytes, request->size) ||
               FAIL(why, "a binary message must be a probe or a throttle");
    /* An answer that had to queue would be worthless, and would pile up behind a client that does not read. */
    if (lws_partial_buffered(socket->connection)) return true;
    memcpy(frame + LWS_PRE, request->bytes, PROBE_BYTES);
    if (!server_clock_answer(frame + LWS_PRE, PROBE_BYTES, arrived_ns)) return true;
    return lws_write(socket->connection, frame + LWS_PRE, PROBE_BYTES, LWS_WRITE_BINARY) >= 0 || FAIL(why, "it broke");
}

static bool take_text(speaker_socket *socket, failure *why) {
    json_t *message = json_text_parse(socket->message.content.bytes, socket->message.content.size, why);
    const bool ok = message && join_take_message(socket, message, why);
    json_decref(message);
    if (socket->owner) lws_set_timeout(socket->connection, NO_PENDING_TIMEOUT, 0);
    return ok;
}

static bool receive(speaker_socket *socket, const void *bytes, size_t size, failure *why) {
    const int64_t arrived_ns = monotonic_ns();
    const double now_s = (double)arrived_ns / 1e9;
    if (!allowance_spend(&socket->frames, PROBE_LIMIT, now_s))
        return FAIL(why, "its messages are over the limit of %.0f a second", PROBE_LIMIT.per_s);
    if (!inbox_add(&socket->message, bytes, size, MAX_SPEAKER_MESSAGE_BYTES))
        return FAIL(why, "a message is over the limit of %d bytes", MAX_SPEAKER_MESSAGE_BYTES);
    if (!lws_is_final_fragment(socket->connection)) return true;
    if (!lws_frame_is_binary(socket->connection) && !allowance_spend(&socket->texts, TEXT_LIMIT, now_s))
        return FAIL(why, "its text messages are over the limit of %.0f a second", TEXT_LIMIT.per_s);
    const bool ok =
        lws_frame_is_binary(socket->connection) ? take_binary(socket, arrived_ns, why) : take_text(socket, why);
    inbox_clear(&socket->message);
    if (ok && socket->owner) roster_heard(socket->owner);
    return ok;
}

static bool write_due(speaker_socket *socket) {
    if (!socket->state_due) return news_write(socket);
    if (socket->race_due) lws_callback_on_writable(socket->connection);
    if (socket->owner) {
        state_draft draft = {0};
        speaker_socket_send_state(socket, &draft);
        state_message_clear(&draft);
        return true;
    }
    socket->state_due = false;
    /* It is left to hang up, or to time out: a close from here could overtake the reason, and it would rejoin. */
    if (socket->dismissed) return send_error(socket, &(failure){.text = "the host has removed this speaker"});
    return websocket_send(socket->connection, json_pack("{ss}", "type", "challenge"));
}

int speaker_socket_on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                            size_t size) {
    speaker_socket *socket = user;
    failure why;
    switch (reason) {
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: /* HTTP/2's streams could not be closed as our connections are */
        if (strcasecmp(in, "websocket") == 0) return 0;
        lws_return_http_status(connection, HTTP_STATUS_HTTP_VERSION_NOT_SUPPORTED, "Use HTTP/1.1");
        return -1;
    case LWS_CALLBACK_ESTABLISHED:
        socket->connection = connection;
        door_identify(connection);
        lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, HELLO_TIMEOUT_S);
        return router_session_of_socket(connection, socket->session_name, &why) ? 0 : refuse(socket, &why);
    case LWS_CALLBACK_RECEIVE:
        return socket->dismissed || socket->closing || receive(socket, in, size, &why) ? 0 : refuse(socket, &why);
    case LWS_CALLBACK_SERVER_WRITEABLE: return !write_due(socket);
    case LWS_CALLBACK_CLOSED:
        if (socket->owner) roster_lost(socket->owner, "has disconnected");
        if (socket->connection) detach(socket);
        fan_out_remove(socket);
        race_socket_closed(socket);
        inbox_clear(&socket->message);
        return 0;
    default: return 0;
    }
}
