#include "server/race/news.h"

#include "core/race/messages.h"
#include "net/websocket.h"
#include "server/events.h"
#include "server/race/race_status.h"
#include "server/server_clock.h"

/* In the order that they are written. */
enum { DUE_STATUS = 1, DUE_SETUP = 2, DUE_SNAPSHOT = 4, DUE_ALL = 7 };

static void mark(speaker_socket *socket, unsigned due) {
    if (!socket) return;
    socket->race_due |= due;
    lws_callback_on_writable(socket->connection);
}

static void mark_party(const race *self, const party *members, unsigned due) {
    for (int i = 0; i < members->count; i++) {
        const speaker *member = lineup_speaker(self->group, &members->members[i]);
        if (member) mark(member->socket, due);
    }
}

static void mark_lineup(const race *self, const lineup *all, unsigned due) {
    mark_party(self, &all->screens, due);
    mark_party(self, &all->drivers, due);
    mark_party(self, &all->queue, due);
    mark_party(self, &all->placed, due);
}

static void mark_heat(const race *self, unsigned due) {
    mark_lineup(self, &self->current, due);
    for (int i = 0; i < RACE_MAX_CONSOLES; i++) mark(self->consoles[i], due);
}

void news_send(speaker_socket *socket) { mark(socket, DUE_ALL); }

void news_send_all(race *self) {
    mark_heat(self, DUE_ALL);
    mark_lineup(self, &self->next, DUE_ALL);
    mark_lineup(self, &self->told, DUE_ALL);
    self->told = self->next;
    events_send(self->group, "race", race_status(self));
}

void news_send_snapshot(race *self) {
    self->snapshot_frame = server_clock_frame();
    mark_heat(self, DUE_SNAPSHOT);
}

static bool is_in(const lineup *all, const hash *identity) {
    return party_find(&all->screens, identity) >= 0 || party_find(&all->drivers, identity) >= 0 ||
           party_find(&all->queue, identity) >= 0 || party_find(&all->placed, identity) >= 0;
}

bool news_concerns(const race *self, const hash *identity) {
    return is_in(&self->current, identity) || is_in(&self->next, identity);
}

race *news_race_of(const speaker_socket *socket) {
    return socket->owner ? socket->owner->session->race : socket->watched;
}

heat_role news_role_of(const race *self, const speaker_socket *socket) {
    const lineup *heat = &self->current;
    heat_role role = {-1, -1, 0};
    if (socket->owner) {
        const hash *identity = &socket->owner->identity;
        const int lane = party_find(&heat->drivers, identity);
        role = (heat_role){party_find(&heat->screens, identity), party_find(&heat->placed, identity),
                           lane < 0 ? 0 : 1 << lane};
    }
    for (int lane = 0; socket == self->keyboard && lane < heat->drivers.count; lane++)
        role.cars |= (lineup_player_number(&heat->drivers.members[lane]) > 0) << lane;
    return role;
}

static size_t write_binary(const race *self, const speaker_socket *socket, unsigned due, uint8_t *message) {
    if (due == DUE_SNAPSHOT) return race_write_snapshot(message, self->snapshot, self->setup.rules.cars);
    heat_setup setup = self->setup;
    const heat_role role = news_role_of(self, socket);
    /* No snapshots will follow for a speaker with no part in the heat, so to it there is none. */
    if (socket->owner && role.screen < 0 && role.placed < 0 && !role.cars) setup.phase = RACE_OFF;
    return race_write_setup(message, setup, role);
}

bool news_write(speaker_socket *socket) {
    const race *self = news_race_of(socket);
    const unsigned due = socket->race_due & -socket->race_due;
    socket->race_due &= ~due;
    if (!self || !due) return true;
    if (socket->race_due) lws_callback_on_writable(socket->connection);
    if (due == DUE_STATUS) return websocket_send(socket->connection, race_status_message(self, socket->owner));
    uint8_t frame[LWS_PRE + RACE_MAX_MESSAGE_BYTES];
    const size_t size = write_binary(self, socket, due, frame + LWS_PRE);
    return lws_write(socket->connection, frame + LWS_PRE, size, LWS_WRITE_BINARY) >= 0;
}

void news_dismiss_consoles(race *self) {
    for (int i = 0; i < RACE_MAX_CONSOLES; i++) {
        if (!self->consoles[i]) continue;
        self->consoles[i]->watched = NULL;
        speaker_socket_close(self->consoles[i]);
    }
}
