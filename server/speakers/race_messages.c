#include "server/speakers/race_messages.h"

#include "core/race/messages.h"
#include "net/websocket.h"
#include "server/race/race_status.h"
#include "server/speakers/speaker_socket.h"

/* In the order that they are written. */
enum { DUE_STATUS = 1, DUE_SETUP = 2, DUE_SNAPSHOT = 4, DUE_ALL = 7 };

static lws_dll2_owner_t consoles;

static void mark(speaker_socket *socket, unsigned due) {
    if (!socket) return;
    socket->race_due |= due;
    lws_callback_on_writable(socket->connection);
}

static void mark_members(const race *self, const member_list *members, unsigned due) {
    for (int i = 0; i < members->count; i++) {
        const speaker *member = roster_find(self->session, &members->members[i]);
        if (member) mark(member->socket, due);
    }
}

static void mark_lineup(const race *self, const lineup *all, unsigned due) {
    mark_members(self, &all->screens, due);
    mark_members(self, &all->drivers, due);
    mark_members(self, &all->queue, due);
    mark_members(self, &all->placed, due);
}

/* The console after `before` that watches the race, or the first after NULL; NULL if there is none. */
static speaker_socket *next_console(const race *self, const speaker_socket *before) {
    for (lws_dll2_t *link = before ? before->among_consoles.next : consoles.head; link; link = link->next) {
        speaker_socket *console = lws_container_of(link, speaker_socket, among_consoles);
        if (console->watched == self) return console;
    }
    return NULL;
}

void race_messages_send(speaker_socket *socket) { mark(socket, DUE_ALL); }

void race_messages_follow(race *self, race_event event, frame_time now) {
    const unsigned due = event == RACE_STEPPED ? DUE_SNAPSHOT : DUE_ALL;
    if (event == RACE_STEPPED) self->snapshot_at = now;
    mark_lineup(self, &self->current, due);
    if (event == RACE_PUBLISHED) mark_lineup(self, &self->next, due);
    if (event == RACE_PUBLISHED) mark_lineup(self, &self->told, due);
    for (speaker_socket *console = NULL; (console = next_console(self, console));) {
        mark(console, due);
        if (event != RACE_FREED) continue;
        console->watched = NULL;
        speaker_socket_close(console);
    }
}

bool race_messages_add_console(race *self, speaker_socket *socket) {
    int count = 0, keyboards = 0;
    for (speaker_socket *console = NULL; (console = next_console(self, console)); count++)
        keyboards += console->has_keyboard;
    if (count == RACE_MAX_CONSOLES) return false;
    socket->watched = self;
    socket->has_keyboard = !keyboards;
    lws_dll2_add_tail(&socket->among_consoles, &consoles);
    return true;
}

void race_messages_give_keyboard(speaker_socket *socket) {
    for (speaker_socket *console = NULL; (console = next_console(socket->watched, console));) {
        if (console->has_keyboard) race_messages_send(console);
        console->has_keyboard = console == socket;
    }
}

race *race_messages_race_of(const speaker_socket *socket) {
    return socket->owner ? *session_race(socket->owner->session) : socket->watched;
}

heat_role race_messages_role_of(const race *self, const speaker_socket *socket) {
    const lineup *heat = &self->current;
    heat_role role = {-1, -1, 0};
    if (socket->owner) {
        const hash *identity = &socket->owner->identity;
        const int lane = member_list_find(&heat->drivers, identity);
        role = (heat_role){member_list_find(&heat->screens, identity), member_list_find(&heat->placed, identity),
                           lane < 0 ? 0 : 1 << lane};
    }
    for (int lane = 0; socket->has_keyboard && lane < heat->drivers.count; lane++)
        role.cars |= (lineup_player_number(&heat->drivers.members[lane]) > 0) << lane;
    return role;
}

static size_t write_binary(const race *self, const speaker_socket *socket, unsigned due, uint8_t *message) {
    if (due == DUE_SNAPSHOT) return race_write_snapshot(message, self->snapshot, self->setup.rules.cars);
    heat_setup setup = self->setup;
    const heat_role role = race_messages_role_of(self, socket);
    /* No snapshots will follow for a speaker with no part in the heat, so to it there is none. */
    if (socket->owner && role.screen < 0 && role.placed < 0 && !role.cars) setup.phase = RACE_OFF;
    return race_write_setup(message, setup, role);
}

bool race_messages_write(speaker_socket *socket, frame_time now) {
    const race *self = race_messages_race_of(socket);
    const unsigned due = socket->race_due & -socket->race_due;
    socket->race_due &= ~due;
    if (!self || !due) return true;
    if (socket->race_due) lws_callback_on_writable(socket->connection);
    if (due == DUE_STATUS) return websocket_send(socket->connection, race_status_message(self, socket->owner, now));
    uint8_t frame[LWS_PRE + RACE_MAX_MESSAGE_BYTES];
    const size_t size = write_binary(self, socket, due, frame + LWS_PRE);
    return lws_write(socket->connection, frame + LWS_PRE, size, LWS_WRITE_BINARY) >= 0;
}
