#include "server/race/next_heat.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/race/computer.h"
#include "core/race/whole.h"

enum { GOOD_RACE_MS = 40000, MAX_CHOSEN_LAPS = 9, MAX_FRESH_SEED = 999999 };
static const screen_shape USUAL_PHONE = {390, 750};
static const char *const COMPUTER_NAMES[RACE_MAX_CARS] = {"Presto", "Vivace", "Allegro",  "Forte",
                                                          "Rondo",  "Tempo",  "Staccato", "Coda"};

static void name_lanes(race *self) {
    for (int lane = 0; lane < RACE_MAX_CARS; lane++) {
        const hash *driver = lane < self->current.drivers.count ? &self->current.drivers.members[lane] : NULL;
        const speaker *phone = driver ? roster_find(self->session, driver) : NULL;
        char *name = self->lanes[lane].name;
        self->lanes[lane] = (race_lane){0};
        if (driver && !phone)
            snprintf(name, sizeof self->lanes->name, "Player %d", lineup_player_number(driver));
        else
            snprintf(name, sizeof self->lanes->name, "%s", phone ? phone->name : COMPUTER_NAMES[lane]);
    }
}

/* The index of the first in the queue who had no car in the latest heat, or -1. */
static int find_waiting(const race *self) {
    for (int i = 0; i < self->next.queue.count; i++)
        if (member_list_find(&self->current.drivers, &self->next.queue.members[i]) < 0) return i;
    return -1;
}

/* The next lane of the phone that did worst among those still driving, or -1. The winner stays on. */
static int find_worst_lane(const race *self) {
    int worst_lane = -1, worst_position = 1;
    for (int lane = 0; lane < self->current.drivers.count; lane++) {
        const hash *driver = &self->current.drivers.members[lane];
        const int position = race_position(&self->snapshot.settled, &self->setup.rules, lane);
        const int next_lane = member_list_find(&self->next.drivers, driver);
        if (next_lane < 0 || position <= worst_position || lineup_player_number(driver)) continue;
        worst_lane = next_lane;
        worst_position = position;
    }
    return worst_lane;
}

bool next_heat_tidy(race *self) {
    absentees_note(&self->absent, &self->next, self->session);
    bool changed = lineup_tidy(&self->next, self->session);
    /* Lanes change hands on the podium and not at the start, so that it can tell each guest who drives next. */
    while (self->setup.phase == RACE_PODIUM && find_waiting(self) >= 0 && find_worst_lane(self) >= 0) {
        lineup_rotate(&self->next, find_worst_lane(self), find_waiting(self));
        changed = true;
    }
    if (changed) absentees_note(&self->absent, &self->next, self->session);
    return changed;
}

/* The smallest screen sets the size of everybody's cars. */
enum { SMALLEST_PIXELS = 240 };

void next_heat_lay(race *self, bool afresh) {
    heat_setup *setup = &self->setup;
    const heat_setup before = *setup;
    if (afresh) self->fresh_seed = 1 + (int)(lrand48() % MAX_FRESH_SEED);
    next_heat_tidy(self);
    self->current.screens = self->next.screens;
    self->current.drivers = self->next.drivers;
    name_lanes(self);

    memset(setup->screens, 0, sizeof setup->screens);
    setup->screen_count = self->current.screens.count;
    for (int i = 0; i < setup->screen_count; i++) {
        const screen_shape told = roster_find(self->session, &self->current.screens.members[i])->screen;
        setup->screens[i] = least(told.width, told.height) >= SMALLEST_PIXELS ? told : USUAL_PHONE;
    }
    setup->rules = (race_rules){.seed = self->settings.seed ? self->settings.seed : self->fresh_seed,
                                .cars = most(self->settings.cars, self->current.drivers.count),
                                .difficulty = self->settings.difficulty};
    const bool is_new = afresh || setup->rules.seed != before.rules.seed ||
                        setup->rules.difficulty != before.rules.difficulty ||
                        memcmp(setup->screens, before.screens, sizeof setup->screens) != 0;
    if (is_new) {
        setup->number++;
        track_generate(&self->road, setup->screens, setup->screen_count, setup->rules.seed);
        self->par_ms = computer_par_ms(&setup->rules, &self->road);
    }
    setup->rules.laps =
        self->settings.laps ? self->settings.laps : within(GOOD_RACE_MS / self->par_ms, 2, MAX_CHOSEN_LAPS);
    self->snapshot = (heat_snapshot){.number = setup->number, .settled = race_on_grid()};
    for (int lane = self->current.drivers.count; lane < setup->rules.cars; lane++)
        self->snapshot.controls[lane].computer = UINT64_MAX;
}

bool next_heat_place_speakers(race *self) {
    const int before = self->current.placed.count;
    self->current.placed.count = 0;
    for (int i = 0; i < self->next.placed.count; i++) {
        const speaker *placed = roster_find(self->session, &self->next.placed.members[i]);
        if (!placed || placed->away) continue;
        self->setup.placed[self->current.placed.count] = self->next.places[i];
        member_list_add(&self->current.placed, &placed->identity, HEAT_MAX_PLACED);
    }
    self->setup.placed_count = self->current.placed.count;
    return self->setup.placed_count != before;
}
