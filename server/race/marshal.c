#include "server/race/marshal.h"

#include <string.h>

#include "core/race/whole.h"
#include "server/server_clock.h"
#include "server/store.h"

enum {
    SILENT_STEPS = RACE_STEP_HZ,   /* longer than Wi-Fi's stalls */
    IDLE_STEPS = 5 * RACE_STEP_HZ, /* without a touch */
    MAX_LEAD_STEPS = 12,           /* of a throttle over the server's clock */
};

static int32_t step_now(const race *self) { return heat_step_at(&self->setup, (double)server_clock_frame()); }

void marshal_begin(race *self) {
    for (int lane = 0; lane < RACE_MAX_CARS; lane++) self->lanes[lane].heard_step = step_now(self);
}

static bool is_attended(const race_lane *lane, int32_t step) {
    return step - lane->heard_step < SILENT_STEPS && step - lane->pressed_step < IDLE_STEPS;
}

race_phase marshal_advance(race *self) {
    const int32_t now = step_now(self);
    const race_rules *rules = &self->setup.rules;
    const race_state *state = &self->snapshot.settled;
    for (int lane = 0; lane < self->current.drivers.count; lane++)
        if (!is_attended(&self->lanes[lane], now))
            heat_set_from(&self->snapshot.controls[lane].computer, state->step, now + 1, true);
    heat_settle(&self->snapshot, rules, &self->road, now - HEAT_SETTLING_STEPS);

    int most_laps = 0;
    for (int lane = 0; lane < rules->cars; lane++) most_laps = most(most_laps, state->cars[lane].laps);
    if (state->step >= state->end_step) return RACE_PODIUM;
    if (most_laps && most_laps >= rules->laps - 1) return RACE_LAST_LAP;
    return now >= 0 ? RACE_RUNNING : RACE_COUNTDOWN;
}

bool marshal_take_throttle(race *self, heat_throttle throttle) {
    const int32_t now = step_now(self), step = least(throttle.step, now + MAX_LEAD_STEPS);
    race_lane *lane = &self->lanes[throttle.car];
    heat_controls *controls = &self->snapshot.controls[throttle.car];
    const heat_controls before = *controls;
    lane->heard_step = now;
    if (throttle.held) lane->pressed_step = most(now, 0);
    heat_set_from(&controls->throttle, self->snapshot.settled.step, step, throttle.held);
    if (is_attended(lane, now)) heat_set_from(&controls->computer, self->snapshot.settled.step, step, false);
    return controls->throttle != before.throttle || controls->computer != before.computer;
}

void marshal_award_points(race *self) {
    const race_state *state = &self->snapshot.settled;
    const int cars = self->setup.rules.cars;
    for (int lane = 0; lane < self->current.drivers.count; lane++) {
        const race_car *car = &state->cars[lane];
        const int steps = car->finish_ms ? car->finish_ms * RACE_STEP_HZ / 1000 : state->step;
        if (2 * car->helped_steps > steps) continue;
        const int position = race_position(state, &self->setup.rules, lane);
        leaderboard_entry result = {.identity = self->current.drivers.members[lane],
                                    .races = 1,
                                    .wins = position == 1 && cars > 1,
                                    .points = leaderboard_points(position, cars),
                                    .best_pace = car->own_best_ms ? self->par_ms * 1000 / car->own_best_ms : 0};
        memcpy(result.name, self->lanes[lane].name, sizeof result.name);
        self->lanes[lane].points = result.points;
        leaderboard_add(&self->board, &result);
    }
    store_soon();
}

void marshal_rotate_drivers(race *self) {
    int waiting = self->next.queue.count;
    for (int position = self->setup.rules.cars; position > 1; position--)
        for (int lane = 0; waiting && lane < self->current.drivers.count; lane++) {
            const hash *driver = &self->current.drivers.members[lane];
            if (race_position(&self->snapshot.settled, &self->setup.rules, lane) != position ||
                lineup_player_number(driver) || party_find(&self->next.drivers, driver) < 0)
                continue;
            lineup_rotate(&self->next, driver);
            waiting--;
        }
}
