#include "server/race/api_race.h"

#include "server/race/race_settings.h"
#include "server/race/race_status.h"
#include "server/store.h"
#include "json/fields.h"

json_t *api_get_race(api_call *call) { return race_status(race_of(call->group)); }

static json_t *publish(race *self) {
    race_publish(self);
    store_soon();
    return race_status(self);
}

json_t *api_change_race(api_call *call) {
    race *self = race_of(call->group);
    const bool repeated = self->settings.repeat;
    int players = lineup_count_players(&self->next);
    if (!fields_int(call->body, "players", 0, LINEUP_MAX_PLAYERS, &players, &call->why) ||
        !race_settings_read(call->body, &self->settings, &call->why))
        return NULL;
    lineup_set_players(&self->next, players);
    if (repeated != self->settings.repeat) race_wait_for_start(self);
    return publish(self);
}

static json_t *between_heats(api_call *call, void (*act)(race *self)) {
    race *self = race_of(call->group);
    if (race_phase_is_live((race_phase)self->setup.phase)) {
        call->status = HTTP_STATUS_CONFLICT;
        failure_set(&call->why, "a race is under way; abort it first");
        return NULL;
    }
    act(self);
    return race_status(self);
}

json_t *api_open_race(api_call *call) { return between_heats(call, race_open); }

json_t *api_start_race(api_call *call) { return between_heats(call, race_start); }

json_t *api_abort_race(api_call *call) {
    if (race_if_open(call->group)) race_open(call->group->race);
    return api_get_race(call);
}

json_t *api_close_race(api_call *call) {
    race_close(race_of(call->group));
    return api_get_race(call);
}

static bool change_screen(lineup *next, const speaker *target, const json_t *body, failure *why) {
    int number = -1;
    if (!fields_int(body, "screen", 0, TABLE_MAX_SCREENS, &number, why)) return false;
    if (number == 0) party_remove(&next->screens, &target->identity);
    if (number <= 0) return true;
    if (!target->is_phone) return FAIL(why, "%s has no screen", target->name);
    if (!party_add(&next->screens, &target->identity, TABLE_MAX_SCREENS))
        return FAIL(why, "the line-up has its limit of %d screens", TABLE_MAX_SCREENS);
    party_move(&next->screens, &target->identity, number - 1);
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
static bool make_room(lineup *next, const session *group) {
    for (int i = 0; i < next->placed.count; i++)
        if (!lineup_speaker(group, &next->placed.members[i])) return lineup_place(next, &next->placed.members[i], NULL);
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
    race *self = race_of(call->group);
    lineup next = self->next;
    if (!change_screen(&next, call->target, call->body, &call->why) ||
        !change_driving(&next, call->target, call->body, &call->why) ||
        !change_place(&next, call->target, call->body, &call->why))
        return NULL;
    self->next = next;
    return publish(self);
}

json_t *api_get_leaderboard(api_call *call) {
    return json_pack("{so}", "leaderboard",
                     leaderboard_describe(&race_of(call->group)->board, LEADERBOARD_MAX_ENTRIES));
}

json_t *api_clear_leaderboard(api_call *call) {
    race *self = race_of(call->group);
    self->board.count = 0;
    json_decref(publish(self));
    return api_get_leaderboard(call);
}

json_t *api_make_race_ticket(api_call *call) {
    race *self = race_of(call->group);
    self->newest_ticket = (self->newest_ticket + 1) % RACE_MAX_CONSOLES;
    self->tickets[self->newest_ticket] = hash_random();
    return json_pack("{ss}", "ticket", self->tickets[self->newest_ticket].text);
}
