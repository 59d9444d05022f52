#include "server/speakers/speakers.h"

#include <string.h>
#include <strings.h>

#include "net/websocket.h"
#include "os/log.h"
#include "os/monotonic.h"
#include "server/http/connection_limits.h"
#include "server/http/http.h"
#include "server/http/route.h"
#include "server/speakers/fan_out.h"
#include "server/speakers/join.h"
#include "server/speakers/race_input.h"
#include "server/speakers/race_messages.h"
#include "server/speakers/server_clock.h"
#include "server/speakers/speaker_socket.h"

enum { HELLO_TIMEOUT_S = 10, RECEIVE_BYTES = 512, SEND_BYTES = 65536 };
/* A page sends up to nine a second while a slider moves. */
static const rate_limit TEXT_LIMIT = {.burst = 200, .per_s = 50};

/* A close frame's reason is too short for some of these. */
static bool send_error(speaker_socket *socket, const failure *why) {
    return websocket_send(socket->connection,
                          json_pack("{ss so ss}", "type", "error", "error", json_text_line("%s", why->text), "code",
                                    why->code ? why->code : "bad"));
}

static int refuse(speaker_socket *socket, const failure *why) {
    log_line("closed the connection of %s: %s",
             socket->greeted_at ? socket->hello.name : connection_address(socket->connection), why->text);
    socket->closing = true;
    send_error(socket, why);
    lws_close_reason(socket->connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, NULL, 0);
    return -1;
}

static bool take_binary(speaker_socket *socket, int64_t arrived_ns, frame_time now, failure *why) {
    uint8_t frame[LWS_PRE + PROBE_BYTES];
    const blob *request = &socket->message.content;
    if (!probe_is_request((const uint8_t *)request->bytes, request->size))
        return race_input_take_throttle(socket, (const uint8_t *)request->bytes, request->size, now) ||
               FAIL(why, "a binary message must be a probe or a throttle");
    /* An answer that had to queue would be worthless, and would pile up behind a client that does not read. */
    if (lws_partial_buffered(socket->connection)) return true;
    memcpy(frame + LWS_PRE, request->bytes, PROBE_BYTES);
    if (!server_clock_answer(frame + LWS_PRE, PROBE_BYTES, arrived_ns)) return true;
    return lws_write(socket->connection, frame + LWS_PRE, PROBE_BYTES, LWS_WRITE_BINARY) >= 0 || FAIL(why, "it broke");
}

static bool take_text(speaker_socket *socket, frame_time now, failure *why) {
    json_t *message = json_text_parse(socket->message.content.bytes, socket->message.content.size, why);
    const bool ok = message && join_take_message(socket, message, now, why);
    json_decref(message);
    if (socket->owner) lws_set_timeout(socket->connection, NO_PENDING_TIMEOUT, 0);
    return ok;
}

static bool receive(speaker_socket *socket, const void *bytes, size_t size, failure *why) {
    const int64_t arrived_ns = monotonic_ns();
    const double now_s = (double)arrived_ns / 1e9;
    const frame_time now = (frame_time)timeline_frame_at((double)arrived_ns);
    if (!allowance_spend(&socket->frames, PROBE_LIMIT, now_s))
        return FAIL(why, "its messages are over the limit of %.0f a second", PROBE_LIMIT.per_s);
    if (!inbox_add(&socket->message, bytes, size, MAX_SPEAKER_MESSAGE_BYTES))
        return FAIL(why, "a message is over the limit of %d bytes", MAX_SPEAKER_MESSAGE_BYTES);
    if (!lws_is_final_fragment(socket->connection)) return true;
    const bool is_binary = lws_frame_is_binary(socket->connection);
    if (!is_binary && !allowance_spend(&socket->texts, TEXT_LIMIT, now_s))
        return FAIL(why, "its text messages are over the limit of %.0f a second", TEXT_LIMIT.per_s);
    const bool ok = is_binary ? take_binary(socket, arrived_ns, now, why) : take_text(socket, now, why);
    inbox_clear(&socket->message);
    if (ok && socket->owner) roster_heard(socket->owner, now);
    return ok;
}

static bool write_due(speaker_socket *socket) {
    if (!socket->state_due) return race_messages_write(socket, server_clock_frame());
    if (socket->race_due) lws_callback_on_writable(socket->connection);
    if (socket->owner) {
        fan_out_tell_now(socket);
        return true;
    }
    socket->state_due = false;
    /* It is left to hang up, or to time out: a close from here could overtake the reason, and it would rejoin. */
    if (socket->dismissal) return send_error(socket, socket->dismissal);
    if (socket->is_proving)
        return websocket_send(socket->connection,
                              json_pack("{ss ss*}", "type", "prove", "challenge",
                                        *socket->proof_challenge.text ? socket->proof_challenge.text : NULL));
    return websocket_send(socket->connection, json_pack("{ss}", "type", "challenge"));
}

static bool read_session_name(speaker_socket *socket, failure *why) {
    char path[HTTP_MAX_PATH_BYTES] = "";
    route_match match = {{DEFAULT_SESSION}};
    lws_hdr_copy(socket->connection, path, sizeof path, WSI_TOKEN_GET_URI);
    if (strcmp(path, "/ws") != 0 && !route_matches("/s/*/ws", path, &match))
        return FAIL(why, "%.200s is not an address for joining, which ends in / or /s/SESSION/", path);
    memcpy(socket->session_name, match.names[0], SESSION_MAX_NAME_BYTES);
    return address_check_session(match.names[0], why);
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in, size_t size) {
    speaker_socket *socket = user;
    failure why;
    switch (reason) {
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: /* HTTP/2's streams could not be closed as our connections are */
        if (strcasecmp(in, "websocket") == 0) return 0;
        lws_return_http_status(connection, HTTP_STATUS_HTTP_VERSION_NOT_SUPPORTED, "Use HTTP/1.1");
        return -1;
    case LWS_CALLBACK_ESTABLISHED:
        socket->connection = connection;
        connection_identify(connection);
        lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, HELLO_TIMEOUT_S);
        return read_session_name(socket, &why) ? 0 : refuse(socket, &why);
    case LWS_CALLBACK_RECEIVE:
        return socket->dismissal || socket->closing || receive(socket, in, size, &why) ? 0 : refuse(socket, &why);
    case LWS_CALLBACK_SERVER_WRITEABLE: return !write_due(socket);
    case LWS_CALLBACK_CLOSED:
        if (socket->owner) roster_hung_up(socket->owner, server_clock_frame());
        if (socket->connection) speaker_socket_detach(socket);
        lws_dll2_remove(&socket->in_fan_out);
        lws_dll2_remove(&socket->among_consoles);
        inbox_clear(&socket->message);
        return 0;
    default: return 0;
    }
}

const struct lws_protocols *speakers_protocol(void) {
    static const struct lws_protocols PROTOCOL = {.name = "tutti",
                                                  .callback = on_event,
                                                  .per_session_data_size = sizeof(speaker_socket),
                                                  .rx_buffer_size = RECEIVE_BYTES,
                                                  .tx_packet_size = SEND_BYTES};
    return &PROTOCOL;
}

void speakers_follow_session(const session_event *event) {
    for (int i = 0;
         (event->kind == SESSION_CHANGED || event->kind == SESSION_ADVANCED) && i < roster_count(event->session); i++)
        fan_out_tell(roster_at(event->session, i));
    if (event->kind == SPEAKER_STATE || event->kind == SPEAKER_CHANGED) fan_out_tell(event->speaker);
    if (event->kind != SPEAKER_LEFT) return;
    speaker_socket_drop(event->speaker);
    connection_count_seat(&event->speaker->origin, NULL);
}

void speakers_dismiss(speaker *self, frame_time now) {
    speaker_socket_dismiss(self);
    roster_remove(self, true, now);
}

void speakers_send_key(const speaker *self, const hash *key) {
    if (!websocket_send(self->socket->connection, json_pack("{ss ss}", "type", "host", "key", key->text)))
        lws_set_timeout(self->socket->connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

void speakers_drop_all(void) {
    for (int i = 0; i < session_count_all(); i++)
        for (int k = 0; k < roster_count(session_at(i)); k++) speaker_socket_drop(roster_at(session_at(i), k));
}
