#include "server/state_message.h"

#include "server/server_clock.h"

static json_t *describe_session(const session *group) {
    return json_pack("{ss sI so*}", "name", group->name, "version", (json_int_t)group->version, "timeline",
                     session_is_current(group) ? wire_timeline(&group->plan) : NULL);
}

static json_t *describe_speaker(const speaker *self) {
    return wire_add_settings(json_pack("{ss so sf sf}", "name", self->name, "seating", wire_seating(&self->seats),
                                       "joining_hz", self->rate.joining_hz, "steady_hz", self->rate.steady_hz),
                             &self->settings);
}

json_t *state_message(const speaker_socket *socket) {
    return json_pack("{ss si sI ss* so so}", "type", "state", "protocol", PROTOCOL_VERSION, "epoch",
                     (json_int_t)server_clock_epoch(), "token", *socket->new_token.text ? socket->new_token.text : NULL,
                     "session", describe_session(socket->owner->session), "speaker", describe_speaker(socket->owner));
}
