#include "server/speakers/race_input.h"

#include "core/race/messages.h"
#include "server/http/connection_limits.h"
#include "server/race/running_heat.h"
#include "server/speakers/race_messages.h"

/* A change of throttle goes out at once, but a flood of them makes no more traffic than this. */
enum { SNAPSHOT_REST_FRAMES = SONG_RATE / 250 };

enum { WANT_DRIVE, WANT_WATCH, WANT_LEAVE, WANT_REMATCH, WANT_NOTHING };
static const char *const WANT_NAMES[] = {"drive", "watch", "leave", "rematch", NULL};

static void grant_guest(race *self, const speaker *guest, int want, int move, frame_time now) {
    const hash *identity = &guest->identity;
    lineup *next = &self->next;
    if (want == WANT_DRIVE) lineup_ask_for_lane(next, identity);
    /* Only in the lobby is there time to lay a phone down beside the others. */
    if (want == WANT_DRIVE && self->setup.phase == RACE_LOBBY && next->drivers.count < RACE_MAX_CARS)
        member_list_add(&next->screens, identity, TABLE_MAX_SCREENS);
    if (want == WANT_WATCH || want == WANT_LEAVE) lineup_stand_down(next, identity);
    if (want == WANT_LEAVE) member_list_remove(&next->screens, identity);
    if (want == WANT_REMATCH) race_want_rematch(self, identity, now);
    member_list_move(&next->screens, identity, member_list_find(&next->screens, identity) + move);
}

bool race_input_take_wish(speaker_socket *socket, json_t *message, frame_time now, failure *why) {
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
    race *self = race_messages_race_of(socket);
    if (!self) return true;
    if (!guest && want == WANT_DRIVE) race_messages_give_keyboard(socket);
    if (guest && self->setup.phase != RACE_OFF) {
        self->changed |= race_concerns(self, &guest->identity);
        grant_guest(self, guest, want, move, now);
        self->changed |= race_concerns(self, &guest->identity);
    }
    if (!guest || !self->changed || !race_concerns(self, &guest->identity)) race_messages_send(socket);
    return true;
}

bool race_input_take_watch(speaker_socket *socket, const json_t *message, frame_time now, failure *why) {
    const struct session *session = session_find(socket->session_name, now);
    race *self = session ? *session_race(session) : NULL;
    hash ticket;
    int found = -1;
    if (socket->greeted_at || socket->watched) return FAIL(why, "\"watch\" must be the first message");
    for (int i = 0; self && i < RACE_MAX_CONSOLES; i++)
        if (hash_parse(fields_text(message, "ticket"), &ticket) && hash_equal(&ticket, &self->tickets[i])) found = i;
    if (found < 0) return FAIL(why, "that ticket is unknown or has been used");
    self->tickets[found] = (hash){0};
    if (!race_messages_add_console(self, socket))
        return FAIL(why, "the race has its limit of %d consoles", RACE_MAX_CONSOLES);
    connection_settle(socket->connection, true);
    lws_set_timeout(socket->connection, NO_PENDING_TIMEOUT, 0);
    race_messages_send(socket);
    return true;
}

bool race_input_take_throttle(speaker_socket *socket, const uint8_t *message, size_t size, frame_time now) {
    heat_throttle throttle;
    if (!race_read_throttle(message, size, &throttle)) return false;
    race *self = race_messages_race_of(socket);
    if (self && race_phase_is_live((race_phase)self->setup.phase) && throttle.number == self->setup.number &&
        race_messages_role_of(self, socket).cars >> throttle.car & 1 &&
        running_heat_take_throttle(self, throttle, now) && now >= self->snapshot_at + SNAPSHOT_REST_FRAMES)
        race_messages_follow(self, RACE_STEPPED, now);
    return true;
}
