#include "server/speakers/speaker_socket.h"

#include "server/http/connection_limits.h"

enum { CHALLENGE_TIMEOUT_S = 4 };

void speaker_socket_detach(speaker_socket *socket) {
    if (socket->owner) socket->owner->socket = NULL;
    socket->owner = NULL;
    connection_settle(socket->connection, false);
}

void speaker_socket_challenge(speaker_socket *socket) {
    speaker_socket_detach(socket);
    lws_set_timeout(socket->connection, PENDING_TIMEOUT_USER_OK, CHALLENGE_TIMEOUT_S);
    socket->state_due = true;
    lws_callback_on_writable(socket->connection);
}

void speaker_socket_send_away(speaker_socket *socket, const failure *reason) {
    socket->dismissal = reason;
    speaker_socket_challenge(socket);
}

void speaker_socket_close(speaker_socket *socket) {
    speaker_socket_detach(socket);
    socket->state_due = false;
    lws_set_timeout(socket->connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

void speaker_socket_drop(speaker *self) {
    if (self->socket) speaker_socket_close(self->socket);
}

void speaker_socket_dismiss(speaker *self) {
    static const failure REMOVED = {"the host has removed this speaker", "removed"};
    if (self->socket) speaker_socket_send_away(self->socket, &REMOVED);
}
