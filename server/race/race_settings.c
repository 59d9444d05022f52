#include "server/race/race_settings.h"

#include <limits.h>
#include <math.h>

#include "json/fields.h"

enum { PERCENT = HEAT_PLACE_SCALE / 100 };
static const char *const DIFFICULTY_NAMES[] = {"easy", "normal", "hard", NULL};

json_t *race_settings_describe(const race *self) {
    const race_settings *settings = &self->settings;
    return json_pack("{si ss si si sb si}", "laps", settings->laps, "difficulty",
                     DIFFICULTY_NAMES[settings->difficulty], "cars", settings->cars, "track", settings->seed, "repeat",
                     settings->repeat, "players", lineup_count_players(&self->next));
}

bool race_settings_read(const json_t *object, race *self, failure *why) {
    race_settings read = self->settings;
    int players = lineup_count_players(&self->next);
    if (!fields_int(object, "players", 0, LINEUP_MAX_PLAYERS, &players, why) ||
        !fields_int(object, "laps", 0, RACE_MAX_LAPS, &read.laps, why) ||
        !fields_choice(object, "difficulty", DIFFICULTY_NAMES, &read.difficulty, why) ||
        !fields_int(object, "cars", 1, RACE_MAX_CARS, &read.cars, why) ||
        !fields_int(object, "track", 0, INT_MAX, &read.seed, why) || !fields_flag(object, "repeat", &read.repeat, why))
        return false;
    self->settings = read;
    lineup_set_players(&self->next, players);
    return true;
}

json_t *race_place_describe(heat_place place) {
    return json_pack("{sf sf}", "x", (double)place.x / PERCENT, "y", (double)place.y / PERCENT);
}

bool race_place_read(const json_t *object, heat_place *place, failure *why) {
    double x = NAN, y = NAN;
    if (!fields_number(object, "x", -100, 200, &x, why) || !fields_number(object, "y", -100, 200, &y, why))
        return false;
    if (isnan(x) || isnan(y)) return FAIL(why, "a place has \"x\" and \"y\"");
    *place = (heat_place){(int32_t)lround(x * PERCENT), (int32_t)lround(y * PERCENT)};
    return true;
}

json_t *race_save(const struct session *session) {
    const race *self = *session_race(session);
    if (!self) return NULL;
    json_t *placed = json_object();
    for (int i = 0; i < self->next.placed.count; i++)
        json_object_set_new(placed, self->next.placed.members[i].text, race_place_describe(self->next.places[i]));
    return json_pack("{sb sb so so so}", "attracting", self->is_attracting, "open", self->setup.phase != RACE_OFF,
                     "settings", race_settings_describe(self), "placed", placed, "leaderboard",
                     leaderboard_save(&self->board));
}

static bool restore_places(race *self, json_t *placed, failure *why) {
    for (void *pair = json_object_iter(placed); pair; pair = json_object_iter_next(placed, pair)) {
        hash identity;
        heat_place place;
        if (!race_place_read(json_object_iter_value(pair), &place, why)) return false;
        if (!hash_parse(json_object_iter_key(pair), &identity) || !lineup_place(&self->next, &identity, &place))
            return FAIL(why, "\"placed\" must have at most %d speakers' identities", HEAT_MAX_PLACED);
    }
    return true;
}

bool race_restore(struct session *session, const json_t *saved, frame_time now, failure *why) {
    if (!saved) return true;
    race *self = race_of(session);
    if (!race_settings_read(json_object_get(saved, "settings"), self, why) ||
        !restore_places(self, json_object_get(saved, "placed"), why) ||
        !leaderboard_restore(&self->board, json_object_get(saved, "leaderboard"), why))
        return FAIL(why, "the race of %s: %s", session_name(session), why->text);
    race_publish(self, now);
    self->is_attracting = json_is_true(json_object_get(saved, "attracting"));
    /* An exhibit goes on after a power cut. */
    if (self->settings.repeat && json_is_true(json_object_get(saved, "open"))) race_open(self, now);
    return true;
}
