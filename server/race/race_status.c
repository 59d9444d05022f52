#include "server/race/race_status.h"

#include "server/race/race_settings.h"

enum { SHOWN_LEADERS = 10 };
static const char *const PHASE_NAMES[] = {"off", "lobby", "countdown", "race", "last-lap", "podium"};

static json_t *seconds_or_null(int32_t ms) { return ms ? json_real(ms / 1000.0) : json_null(); }

static json_t *describe_car(const race *self, int lane) {
    const race_car *car = &self->snapshot.settled.cars[lane];
    const bool has_driver = lane < self->current.drivers.count;
    const int player = has_driver ? lineup_player_number(&self->current.drivers.members[lane]) : 0;
    const char *kind = player ? "keyboard" : has_driver ? "phone" : "computer";
    return json_pack("{si ss ss so sb si si si so so si sb}", "lane", lane + 1, "name", self->lanes[lane].name,
                     "driver", kind, "player", player ? json_integer(player) : json_null(), "taken_over",
                     has_driver && self->snapshot.controls[lane].computer >> 63, "position",
                     race_position(&self->snapshot.settled, &self->setup.rules, lane), "laps", car->laps, "crashes",
                     car->crashes, "best_lap_seconds", seconds_or_null(car->best_lap_ms), "seconds",
                     seconds_or_null(car->finish_ms), "points", self->lanes[lane].points, "wants_rematch",
                     has_driver && member_list_find(&self->ready, &self->current.drivers.members[lane]) >= 0);
}

static json_t *describe_heat(const race *self, frame_time now) {
    const frame_time start = self->setup.phase == RACE_COUNTDOWN ? self->setup.start_frame : self->starts_at;
    json_t *cars = json_array();
    for (int lane = 0; lane < self->setup.rules.cars; lane++) json_array_append_new(cars, describe_car(self, lane));
    return json_pack("{ss si si so so so so}", "phase", PHASE_NAMES[self->setup.phase], "laps", self->setup.rules.laps,
                     "track", self->setup.rules.seed, "par_seconds", seconds_or_null(self->par_ms), "starts_in_seconds",
                     start ? wire_seconds(start - now) : json_null(), "cars", cars, "leaderboard",
                     leaderboard_describe(&self->board, SHOWN_LEADERS));
}

static json_t *describe_members(const race *self, const member_list *members, const heat_place *places) {
    json_t *list = json_array();
    for (int i = 0; i < members->count; i++) {
        const speaker *member = roster_find(self->session, &members->members[i]);
        if (!member) continue;
        json_t *row = json_pack("{ss# ss}", "id", member->identity.text, SPEAKER_ID_DIGITS, "name", member->name);
        if (places) json_object_update_new(row, race_place_describe(places[i]));
        json_array_append_new(list, row);
    }
    return list;
}

json_t *race_status(const race *self, frame_time now) {
    const lineup *next = &self->next;
    json_t *status = describe_heat(self, now);
    json_object_update_new(status, json_pack("{so so so so so}", "settings", race_settings_describe(self), "screens",
                                             describe_members(self, &next->screens, NULL), "drivers",
                                             describe_members(self, &next->drivers, NULL), "queue",
                                             describe_members(self, &next->queue, NULL), "placed",
                                             describe_members(self, &next->placed, next->places)));
    return status;
}

json_t *race_status_message(const race *self, const speaker *reader, frame_time now) {
    json_t *message = reader ? describe_heat(self, now) : race_status(self, now);
    json_object_update_new(message, json_pack("{ss sI}", "type", "race", "epoch", (json_int_t)sessions_epoch()));
    if (!reader) return message;
    const hash *identity = &reader->identity;
    const bool drives_next = member_list_find(&self->next.drivers, identity) >= 0;
    const int queue = member_list_find(&self->next.queue, identity) + 1;
    json_object_set_new(message, "you",
                        json_pack("{si si sb si sb sb}", "screen",
                                  member_list_find(&self->current.screens, identity) + 1, "lane",
                                  member_list_find(&self->current.drivers, identity) + 1, "drives_next", drives_next,
                                  "queue", queue, "ready", member_list_find(&self->ready, identity) >= 0, "stays",
                                  drives_next || queue || member_list_find(&self->next.screens, identity) >= 0));
    return message;
}
