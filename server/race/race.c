#include "server/race/race.h"

#include <stdlib.h>

#include "net/loop.h"
#include "os/log.h"
#include "os/memory.h"
#include "server/race/grid.h"
#include "server/race/marshal.h"
#include "server/race/news.h"
#include "server/server_clock.h"

/* For phones to load the game, for others to agree to a rematch, and for an exhibit to show its podium. */
static const double LINING_UP_S = 4, REMATCH_S = 8, REPEAT_S = 12;

/* Every screen draws a new track afresh, and any guest can cause one by turning a phone. */
static const rate_limit NEW_TRACK_LIMIT = {.burst = 16, .per_s = 0.5};

static uv_timer_t timer;

void race_init(void) { loop_timer_init(&timer, NULL); }

race *race_of(session *group) {
    if (group->race) return group->race;
    race *self = group->race = memory_new(1, sizeof *self);
    self->group = group;
    self->settings = (race_settings){.difficulty = RACE_NORMAL, .cars = 4};
    /* A client that outlasts the server must not take a new heat for the one that it has. */
    self->setup.number = (int32_t)arc4random_uniform(1 << 20);
    grid_lay(self, true);
    return self;
}

void race_free(session *group) {
    if (group->race) news_dismiss_consoles(group->race);
    free(group->race);
}

race *race_if_open(const session *group) {
    return group->race && group->race->setup.phase != RACE_OFF ? group->race : NULL;
}

void race_publish(race *self) {
    lineup_tidy(&self->next, self->group);
    if (self->setup.phase <= RACE_LOBBY) grid_lay(self, false);
    grid_place_speakers(self);
    self->changed = false;
    news_send_all(self);
}

void race_wait_for_start(race *self) {
    const bool is_between_heats = self->setup.phase == RACE_LOBBY || self->setup.phase == RACE_PODIUM;
    self->starts_by_itself_s = self->settings.repeat && is_between_heats ? server_clock_s() + REPEAT_S : 0;
}

static void enter(race *self, race_phase phase) {
    self->setup.phase = phase;
    race_wait_for_start(self);
    race_publish(self);
}

static void lay_next_heat(race *self) {
    lineup_tidy(&self->next, self->group);
    if (self->setup.phase == RACE_PODIUM) marshal_rotate_drivers(self);
    grid_lay(self, self->setup.phase != RACE_LOBBY);
}

static void count_down(race *self) {
    lay_next_heat(self);
    race_music_count_in(self->group, &self->setup);
    marshal_begin(self);
    log_line("%s: a race of %d cars and %d laps is starting", self->group->name, self->setup.rules.cars,
             self->setup.rules.laps);
    enter(self, RACE_COUNTDOWN);
}

static void run_heat(race *self) {
    const race_phase reached = marshal_advance(self);
    if (reached > (race_phase)self->setup.phase) {
        if (reached == RACE_LAST_LAP) race_music_follow(self->group, SONG_RACE_LAST_LAP);
        if (reached == RACE_PODIUM) race_music_follow(self->group, SONG_RACE_PODIUM);
        if (reached == RACE_PODIUM) marshal_award_points(self);
        enter(self, reached);
    }
    news_send_snapshot(self);
}

static void tick(race *self) {
    if (race_phase_is_live((race_phase)self->setup.phase)) run_heat(self);
    if (self->starts_by_itself_s > 0 && server_clock_s() >= self->starts_by_itself_s) count_down(self);
    self->changed |= lineup_tidy(&self->next, self->group);
    self->changed |= grid_place_speakers(self);
    if (!self->changed ||
        (self->setup.phase == RACE_LOBBY && !allowance_has_room(&self->new_tracks, NEW_TRACK_LIMIT, server_clock_s())))
        return;
    const int32_t number = self->setup.number;
    race_publish(self);
    self->new_tracks.used += self->setup.number != number;
}

static void on_tick(uv_timer_t *handle) {
    bool any_is_open = false;
    for (int i = 0; i < session_count(); i++) {
        race *open = race_if_open(session_at(i));
        if (open) tick(open);
        any_is_open |= open != NULL;
    }
    if (!any_is_open) uv_timer_stop(handle);
}

static void line_up(race *self, const speaker *phone) {
    if (phone->is_phone && party_add(&self->next.screens, &phone->identity, RACE_MAX_CARS))
        lineup_ask_for_lane(&self->next, &phone->identity);
}

void race_open(race *self) {
    session *group = self->group;
    const bool was_off = self->setup.phase == RACE_OFF;
    if (was_off) {
        self->music_before = race_music_note(group);
        lineup_tidy(&self->next, group);
        for (int i = 0; i < group->seat_count && self->next.screens.count < RACE_MAX_CARS; i++) {
            group->seated[i]->missed_line_up = group->seated[i]->away;
            if (!group->seated[i]->away) line_up(self, group->seated[i]);
        }
        uv_timer_start(&timer, on_tick, HEAT_TRAFFIC_MS, HEAT_TRAFFIC_MS);
    }
    lay_next_heat(self);
    race_music_follow(group, SONG_RACE_LOBBY);
    enter(self, RACE_LOBBY);
    if (was_off) session_changed(group);
}

void race_start(race *self) {
    const bool was_off = self->setup.phase == RACE_OFF;
    if (was_off) race_open(self);
    if (was_off && self->next.screens.count) {
        self->starts_by_itself_s = server_clock_s() + LINING_UP_S;
        race_publish(self);
    } else {
        count_down(self);
    }
}

void race_close(race *self) {
    if (self->setup.phase == RACE_OFF) return;
    race_music_resume(self->group, self->music_before);
    enter(self, RACE_OFF);
    session_changed(self->group);
}

/* One who was away for long enough to lose a seat has been dropped from the next heat. */
static void take_back(race *self, const hash *identity) {
    const int screen = party_find(&self->current.screens, identity);
    if (party_find(&self->current.drivers, identity) >= 0) lineup_ask_for_lane(&self->next, identity);
    if (screen >= 0) party_add(&self->next.screens, identity, TABLE_MAX_SCREENS);
    party_move(&self->next.screens, identity, screen);
}

void race_welcome(speaker *newcomer, bool kept_seat) {
    race *self = race_if_open(newcomer->session);
    if (!self) return;
    if ((!kept_seat || newcomer->missed_line_up) && self->setup.phase == RACE_LOBBY) line_up(self, newcomer);
    newcomer->missed_line_up = false;
    if (!kept_seat && self->setup.phase != RACE_LOBBY) take_back(self, &newcomer->identity);
    self->changed |= news_concerns(self, &newcomer->identity);
}

void race_want_rematch(race *self, const hash *driver) {
    const int own_lane = party_find(&self->current.drivers, driver);
    if (self->setup.phase != RACE_PODIUM ||
        (own_lane < 0 && party_find(&self->next.drivers, driver) < 0 && party_find(&self->next.queue, driver) < 0))
        return;
    if (own_lane >= 0) self->lanes[own_lane].wants_rematch = true;
    bool all_agree = true;
    for (int lane = 0; lane < self->current.drivers.count; lane++)
        all_agree &= self->lanes[lane].wants_rematch ||
                     party_find(&self->next.drivers, &self->current.drivers.members[lane]) < 0;
    const double start_s = server_clock_s() + (all_agree ? 0 : REMATCH_S);
    if (self->starts_by_itself_s == 0 || start_s < self->starts_by_itself_s) self->starts_by_itself_s = start_s;
    self->changed = true;
}
