/* The commands on a session's race. */
#include "server/api/handlers.h"
#include "server/race/race_settings.h"
#include "server/race/race_status.h"

json_t *api_get_race(api_call *call) { return race_status(race_of(call->session), call->now); }

/* What the host has asked is saved, as what guests and the computer do is not. */
static json_t *confirm(api_call *call) {
    session_report(call->session, SESSION_SET, NULL, call->now);
    return api_get_race(call);
}

json_t *api_change_race(api_call *call) {
    race *self = race_of(call->session);
    const bool repeated = self->settings.repeat;
    if (!race_settings_read(call->body, self, &call->why)) return NULL;
    if (repeated != self->settings.repeat) race_wait_for_start(self, call->now);
    race_publish(self, call->now);
    return confirm(call);
}

static json_t *between_heats(api_call *call, void (*act)(race *self, frame_time now)) {
    race *self = race_of(call->session);
    if (race_phase_is_live((race_phase)self->setup.phase))
        return REFUSE(call, "race_under_way", "a race is under way; abort it first");
    act(self, call->now);
    return confirm(call);
}

json_t *api_open_race(api_call *call) { return between_heats(call, race_open); }

json_t *api_start_race(api_call *call) { return between_heats(call, race_start); }

json_t *api_abort_race(api_call *call) {
    if (race_if_open(call->session)) race_open(race_of(call->session), call->now);
    return api_get_race(call);
}

json_t *api_close_race(api_call *call) {
    race_close(race_of(call->session), call->now);
    return confirm(call);
}

static bool change_screen(lineup *next, const speaker *target, const json_t *body, failure *why) {
    int number = -1;
    if (!fields_int(body, "screen", 0, TABLE_MAX_SCREENS, &number, why)) return false;
    if (number == 0) member_list_remove(&next->screens, &target->identity);
    if (number <= 0) return true;
    if (!target->is_phone) return FAIL(why, "%s has no screen", target->name);
    if (!member_list_add(&next->screens, &target->identity, TABLE_MAX_SCREENS))
        return FAIL(why, "the line-up has its limit of %d screens", TABLE_MAX_SCREENS);
    member_list_move(&next->screens, &target->identity, number - 1);
    return true;
}

static bool change_driving(lineup *next, const speaker *target, const json_t *body, failure *why) {
    bool drives = false;
    if (!json_object_get(body, "drives")) return true;
    if (!fields_flag(body, "drives", &drives, why)) return false;
    if (drives && !target->is_phone) return FAIL(why, "%s cannot drive: it is not a phone", target->name);
    if (!drives) lineup_stand_down(next, &target->identity);
    return !drives || lineup_ask_for_lane(next, &target->identity) ||
           FAIL(why, "the queue has its limit of %d", LINEUP_MAX_QUEUE);
}

/* Speakers that have gone keep their places only until the room is needed. */
static bool make_room(lineup *next, const struct session *session) {
    for (int i = 0; i < next->placed.count; i++)
        if (!roster_find(session, &next->placed.members[i])) return lineup_place(next, &next->placed.members[i], NULL);
    return false;
}

static bool change_place(lineup *next, const speaker *target, const json_t *body, failure *why) {
    const json_t *given = json_object_get(body, "place");
    heat_place place;
    if (!given) return true;
    if (json_is_null(given)) return lineup_place(next, &target->identity, NULL);
    if (target->is_phone) return FAIL(why, "%s is a phone, which joins the track as a screen", target->name);
    if (!race_place_read(given, &place, why)) return false;
    return lineup_place(next, &target->identity, &place) ||
           (make_room(next, target->session) && lineup_place(next, &target->identity, &place)) ||
           FAIL(why, "the track has its limit of %d placed speakers", HEAT_MAX_PLACED);
}

json_t *api_change_racer(api_call *call) {
    race *self = race_of(call->session);
    lineup next = self->next;
    if (!change_screen(&next, call->speaker, call->body, &call->why) ||
        !change_driving(&next, call->speaker, call->body, &call->why) ||
        !change_place(&next, call->speaker, call->body, &call->why))
        return NULL;
    self->next = next;
    race_publish(self, call->now);
    return confirm(call);
}

json_t *api_get_leaderboard(api_call *call) {
    return json_pack("{so}", "leaderboard",
                     leaderboard_describe(&race_of(call->session)->board, LEADERBOARD_MAX_ENTRIES));
}

json_t *api_clear_leaderboard(api_call *call) {
    race *self = race_of(call->session);
    self->board.count = 0;
    race_publish(self, call->now);
    json_decref(confirm(call));
    return api_get_leaderboard(call);
}

json_t *api_make_race_ticket(api_call *call) {
    race *self = race_of(call->session);
    self->newest_ticket = (self->newest_ticket + 1) % RACE_MAX_CONSOLES;
    self->tickets[self->newest_ticket] = hash_random();
    return keys_add_secret(json_object(), &call->request->shown, "ticket", self->tickets[self->newest_ticket].text);
}
