#include "server/race/running_heat.h"

#include <string.h>

#include "core/race/whole.h"

enum {
    SILENT_STEPS = RACE_STEP_HZ,      /* longer than Wi-Fi's stalls */
    IDLE_STEPS = 5 * RACE_STEP_HZ,    /* without a touch */
    BRAKING_STEPS = 2 * RACE_STEP_HZ, /* the most of a pause between touches that counts as driving */
    MAX_LEAD_STEPS = 12,              /* of a throttle over the server's clock */
};

static int32_t step_at(const race *self, frame_time now) { return heat_step_at(&self->setup, (double)now); }

void running_heat_begin(race *self, frame_time now) {
    for (int lane = 0; lane < RACE_MAX_CARS; lane++) self->lanes[lane].heard_step = step_at(self, now);
}

static bool is_attended(const race_lane *lane, int32_t step) {
    return step - lane->heard_step < SILENT_STEPS && step - lane->pressed_step < IDLE_STEPS;
}

race_phase running_heat_advance(race *self, frame_time now) {
    const int32_t step_now = step_at(self, now);
    const race_rules *rules = &self->setup.rules;
    const race_state *state = &self->snapshot.settled;
    for (int lane = 0; lane < self->current.drivers.count; lane++)
        if (!is_attended(&self->lanes[lane], step_now))
            heat_set_from(&self->snapshot.controls[lane].computer, state->step, step_now + 1, true);
    heat_settle(&self->snapshot, rules, &self->road, step_now - HEAT_SETTLING_STEPS);

    int most_laps = 0;
    for (int lane = 0; lane < rules->cars; lane++) most_laps = most(most_laps, state->cars[lane].laps);
    if (state->step >= state->end_step) return RACE_PODIUM;
    if (most_laps && most_laps >= rules->laps - 1) return RACE_LAST_LAP;
    return step_now >= 0 ? RACE_RUNNING : RACE_COUNTDOWN;
}

bool running_heat_take_throttle(race *self, heat_throttle throttle, frame_time now) {
    const int32_t step_now = step_at(self, now), step = least(throttle.step, step_now + MAX_LEAD_STEPS);
    race_lane *lane = &self->lanes[throttle.car];
    heat_controls *controls = &self->snapshot.controls[throttle.car];
    const heat_controls before = *controls;
    lane->heard_step = step_now;
    if (throttle.held && step_now > 0) {
        if (!self->snapshot.settled.cars[throttle.car].finish_ms)
            lane->driven_steps += least(step_now - lane->pressed_step, BRAKING_STEPS);
        lane->pressed_step = step_now;
    }
    heat_set_from(&controls->throttle, self->snapshot.settled.step, step, throttle.held);
    if (is_attended(lane, step_now)) heat_set_from(&controls->computer, self->snapshot.settled.step, step, false);
    return controls->throttle != before.throttle || controls->computer != before.computer;
}

void running_heat_award_points(race *self, frame_time now) {
    const race_state *state = &self->snapshot.settled;
    const int cars = self->setup.rules.cars;
    for (int lane = 0; lane < self->current.drivers.count; lane++) {
        const race_car *car = &state->cars[lane];
        const int steps = car->finish_ms ? car->finish_ms * RACE_STEP_HZ / 1000 : state->step;
        if (2 * least(self->lanes[lane].driven_steps, steps - car->helped_steps) < steps) continue;
        const int position = race_position(state, &self->setup.rules, lane);
        leaderboard_entry result = {.identity = self->current.drivers.members[lane],
                                    .races = 1,
                                    .wins = position == 1 && cars > 1,
                                    .points = leaderboard_points(position, cars),
                                    .best_pace = car->own_best_ms ? self->par_ms * 1000 / car->own_best_ms : 0};
        memcpy(result.name, self->lanes[lane].name, sizeof result.name);
        self->lanes[lane].points = result.points;
        leaderboard_add(&self->board, &result);
        session_report(self->session, SESSION_SET, NULL, now);
    }
}
