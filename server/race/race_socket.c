#include "server/race/race_socket.h"

#include "core/race/messages.h"
#include "server/door.h"
#include "server/race/marshal.h"
#include "server/server_clock.h"
#include "json/fields.h"

/* A change of throttle goes out at once, but a flood of them makes no more traffic than this. */
enum { SNAPSHOT_REST_FRAMES = SONG_RATE / 250 };

enum { WANT_DRIVE, WANT_WATCH, WANT_LEAVE, WANT_REMATCH, WANT_NOTHING };
static const char *const WANT_NAMES[] = {"drive", "watch", "leave", "rematch", NULL};

static void grant_guest(race *self, const speaker *guest, int want, int move) {
    const hash *identity = &guest->identity;
    lineup *next = &self->next;
    if (want == WANT_DRIVE) lineup_ask_for_lane(next, identity);
    /* Only in the lobby is there time to lay a phone down beside the others. */
    if (want == WANT_DRIVE && self->setup.phase == RACE_LOBBY && next->drivers.count < RACE_MAX_CARS)
        party_add(&next->screens, identity, TABLE_MAX_SCREENS);
    if (want == WANT_WATCH || want == WANT_LEAVE) lineup_stand_down(next, identity);
    if (want == WANT_LEAVE) party_remove(&next->screens, identity);
    if (want == WANT_REMATCH) race_want_rematch(self, identity);
    party_move(&next->screens, identity, party_find(&next->screens, identity) + move);
}

static void grant_console(race *self, speaker_socket *socket, int want) {
    if (want != WANT_DRIVE || self->keyboard == socket) return;
    if (self->keyboard) news_send(self->keyboard);
    self->keyboard = socket;
}

bool race_socket_take_wish(speaker_socket *socket, json_t *message, failure *why) {
    static const char *const KEYS[] = {"type", "width", "height", "want", "move", NULL};
    screen_shape shape = {0};
    int want = WANT_NOTHING, move = 0;
    if (!fields_check_keys(message, KEYS, 0, why) ||
        !fields_int(message, "width", TABLE_MIN_PIXELS, TABLE_MAX_PIXELS, &shape.width, why) ||
        !fields_int(message, "height", TABLE_MIN_PIXELS, TABLE_MAX_PIXELS, &shape.height, why) ||
        !fields_choice(message, "want", WANT_NAMES, &want, why) || !fields_int(message, "move", -1, 1, &move, why))
        return false;
    if (!shape.width != !shape.height) return FAIL(why, "\"width\" and \"height\" go together");
    speaker *guest = socket->owner;
    if (guest && shape.width) guest->screen = shape;
    race *self = news_race_of(socket);
    if (!self) return true;
    if (!guest) grant_console(self, socket, want);
    if (guest && self->setup.phase != RACE_OFF) {
        self->changed |= news_concerns(self, &guest->identity);
        grant_guest(self, guest, want, move);
        self->changed |= news_concerns(self, &guest->identity);
    }
    if (!guest || !self->changed || !news_concerns(self, &guest->identity)) news_send(socket);
    return true;
}

bool race_socket_take_watch(speaker_socket *socket, const json_t *message, failure *why) {
    const session *group = session_find(socket->session_name);
    race *self = group ? group->race : NULL;
    hash ticket;
    int found = -1, slot = 0;
    if (socket->greeted || socket->watched) return FAIL(why, "\"watch\" must be the first message");
    for (int i = 0; self && i < RACE_MAX_CONSOLES; i++)
        if (hash_parse(fields_text(message, "ticket"), &ticket) && hash_equal(&ticket, &self->tickets[i])) found = i;
    if (found < 0) return FAIL(why, "that ticket is unknown or has been used");
    self->tickets[found] = (hash){0};
    while (slot < RACE_MAX_CONSOLES && self->consoles[slot]) slot++;
    if (slot == RACE_MAX_CONSOLES) return FAIL(why, "the race has its limit of %d consoles", RACE_MAX_CONSOLES);
    self->consoles[slot] = socket;
    socket->watched = self;
    door_settle(socket->connection, true);
    if (!self->keyboard) self->keyboard = socket;
    lws_set_timeout(socket->connection, NO_PENDING_TIMEOUT, 0);
    news_send(socket);
    return true;
}

bool race_socket_take_throttle(speaker_socket *socket, const uint8_t *message, size_t size) {
    heat_throttle throttle;
    if (!race_read_throttle(message, size, &throttle)) return false;
    race *self = news_race_of(socket);
    if (self && race_phase_is_live((race_phase)self->setup.phase) && throttle.number == self->setup.number &&
        news_role_of(self, socket).cars >> throttle.car & 1 && marshal_take_throttle(self, throttle) &&
        server_clock_frame() >= self->snapshot_frame + SNAPSHOT_REST_FRAMES)
        news_send_snapshot(self);
    return true;
}

void race_socket_closed(speaker_socket *socket) {
    race *self = socket->watched;
    if (!self) return;
    if (self->keyboard == socket) self->keyboard = NULL;
    for (int i = 0; i < RACE_MAX_CONSOLES; i++)
        if (self->consoles[i] == socket) self->consoles[i] = NULL;
    socket->watched = NULL;
}
