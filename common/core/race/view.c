#include "core/race/view.h"

#include <math.h>
#include <string.h>

#include "core/race/whole.h"

enum {
    MAX_GUESSED_STEPS = 2 * RACE_STEP_HZ, /* without news for longer, the cars stand still */
    NOSE = 14 * TRACK_TICKS,              /* a car is drawn about its middle, and timed by its nose */
};
static const float CORRECTION_FRAMES = 0.06F * SONG_RATE, FULL_SWING = 0.75F;
/* Shares of the penalty. */
static const float TUMBLING = 0.45F, LYING = 0.7F;
static const float THROW_SECONDS = 0.17F, TUMBLE_RADIANS = 8, FULL_TURN = 6.2831853F;

static race_input input_at(const race_view *self, int32_t step) {
    race_input input = heat_input_at(&self->latest, step);
    for (int car = 0; car < self->setup.rules.cars; car++) {
        int index = self->own[car].count - 1;
        while (index >= 0 && self->own[car].changes[index].step > step) index--;
        if (index >= 0)
            input.throttles = (input.throttles & ~(1U << car)) | (unsigned)self->own[car].changes[index].held << car;
    }
    return input;
}

/* It flies on along its heading, spinning, lies a moment, and is lifted back to where it left. */
static void throw_off(car_view *seen, const race_car *car, float step_share) {
    const float progress = ((float)(RACE_PENALTY_STEPS - car->off_steps) + step_share) / RACE_PENALTY_STEPS;
    const float left = 1 - fminf(progress / TUMBLING, 1), flown = 1 - left * left * left;
    const float back = fmaxf(progress - LYING, 0) / (1 - LYING), away = 1 - back * back * (3 - 2 * back);
    const float reach = (float)car->speed * RACE_STEP_HZ / TRACK_TICKS * THROW_SECONDS * flown * away;
    const float spin = copysignf(TUMBLE_RADIANS, (float)car->swing), turn = copysignf(FULL_TURN, spin);
    const float swing = FULL_SWING * (float)car->swing / RACE_FULL_SLIP;
    seen->x += reach * cosf(seen->heading);
    seen->y += reach * sinf(seen->heading);
    seen->heading += turn + (swing + spin * flown - turn) * away;
    seen->lift = 2 * flown * (1 - flown) + 4 * back * (1 - back);
    seen->speed = seen->velocity_x = seen->velocity_y = 0;
}

static car_view look_at(const race_view *self, const race_state *state, const race_state *next, int index,
                        float step_share) {
    const race_car *car = &state->cars[index];
    const int32_t moved = next->cars[index].distance - car->distance;
    const int32_t distance = car->distance + (int32_t)(step_share * (float)moved) - NOSE;
    const track_pose pose = track_pose_at(&self->road, distance, track_lane_aside(index, self->setup.rules.cars));
    const float units_a_second = (float)moved * RACE_STEP_HZ / TRACK_TICKS;
    car_view seen = {
        .x = pose.x,
        .y = pose.y,
        .heading = pose.heading,
        .velocity_x = units_a_second * cosf(pose.heading),
        .velocity_y = units_a_second * sinf(pose.heading),
        .speed = (float)car->speed / RACE_TOP_SPEED,
        .slip = (float)car->slip / RACE_FULL_SLIP,
        .throttle = next->cars[index].throttle,
        .boosted = car->boost_steps && car->throttle && state->step >= 0,
        .off = car->off_steps > 0,
        .on_bridge = track_is_on_bridge(&self->road, distance),
        .position = race_position(state, &self->setup.rules, index),
        .laps = car->laps,
        .crashes = car->crashes,
        .lap_ms = car->finish_ms ? car->last_lap_ms : most(0, state->step * 1000 / RACE_STEP_HZ - car->lap_start_ms),
        .last_lap_ms = car->last_lap_ms,
        .best_lap_ms = car->best_lap_ms,
        .finish_ms = car->finish_ms,
    };
    if (car->off_steps)
        throw_off(&seen, car, step_share);
    else
        seen.heading += FULL_SWING * (float)car->swing / RACE_FULL_SLIP;
    return seen;
}

void race_view_cars(const race_view *self, double frame, car_view cars[RACE_MAX_CARS]) {
    const race_rules *rules = &self->setup.rules;
    race_state state = self->latest.settled;
    const int32_t wanted = self->setup.phase > RACE_LOBBY ? heat_step_at(&self->setup, frame) : INT32_MIN;
    const int32_t last = least(state.step + MAX_GUESSED_STEPS, state.end_step);
    /* The end comes nearer as cars finish, and no step is taken past it. */
    while (state.step < least(wanted, least(last, state.end_step)))
        race_step(&state, rules, &self->road, input_at(self, state.step));
    const race_input input = input_at(self, wanted == INT32_MIN ? state.step : wanted);
    race_state next = state;
    float step_share = 0;
    if (state.step == wanted && wanted < last) {
        race_step(&next, rules, &self->road, input);
        step_share = (float)((frame - (double)self->setup.start_frame) / RACE_STEP_FRAMES - wanted);
    }
    const float uncorrected = expf((float)fmin(self->corrected_frame - frame, 0) / CORRECTION_FRAMES);
    for (int i = 0; i < rules->cars; i++) {
        cars[i] = look_at(self, &state, &next, i, step_share);
        cars[i].x += self->error_x[i] * uncorrected;
        cars[i].y += self->error_y[i] * uncorrected;
        cars[i].computer = (int32_t)(input.computers >> i & 1);
        if (wanted < state.step && !cars[i].computer) cars[i].throttle = (int32_t)(input.throttles >> i & 1);
    }
}

/* The cars stay where they were shown, and glide to where they now should be. */
static void take_snapshot(race_view *self, const heat_snapshot *snapshot, double now_frame) {
    car_view before[RACE_MAX_CARS], after[RACE_MAX_CARS];
    race_view_cars(self, now_frame, before);
    self->latest = *snapshot;
    memset(self->error_x, 0, sizeof self->error_x);
    memset(self->error_y, 0, sizeof self->error_y);
    self->corrected_frame = now_frame;
    race_view_cars(self, now_frame, after);
    for (int i = 0; i < self->setup.rules.cars; i++) {
        const float x = before[i].x - after[i].x, y = before[i].y - after[i].y;
        if (hypotf(x, y) > 2 * TABLE_CELL) continue; /* after an outage: no flight across the grass */
        self->error_x[i] = x;
        self->error_y[i] = y;
    }
}

static void take_setup(race_view *self, const heat_setup *setup, heat_role role) {
    if (!self->road.length || setup->number != self->setup.number) {
        memset(self, 0, sizeof *self);
        self->latest.settled = race_on_grid();
        track_generate(&self->road, setup->screens, setup->screen_count, setup->rules.seed);
    }
    self->setup = *setup;
    self->role = role;
}

bool race_view_take(race_view *self, const uint8_t *message, size_t size, double now_frame) {
    heat_setup setup;
    heat_role role;
    heat_snapshot snapshot;
    if (race_read_setup(message, size, &setup, &role)) {
        take_setup(self, &setup, role);
        return true;
    }
    if (!race_read_snapshot(message, size, &snapshot)) return false;
    if (self->road.length && snapshot.number == self->setup.number) take_snapshot(self, &snapshot, now_frame);
    return true;
}

size_t race_view_drive(race_view *self, int car, bool held, double now_frame, uint8_t message[RACE_MAX_MESSAGE_BYTES]) {
    if (car < 0 || car >= RACE_MAX_CARS || !(self->role.cars >> car & 1) || !race_phase_is_live(self->setup.phase))
        return 0;
    heat_throttle *changes = self->own[car].changes;
    int *count = &self->own[car].count;
    /* The step under way has been drawn already. */
    const heat_throttle now = {self->setup.number, car, heat_step_at(&self->setup, now_frame) + 1, held};
    if (!*count || changes[*count - 1].held != now.held) {
        if (*count == VIEW_MAX_PRESSES) memmove(changes, changes + 1, --*count * sizeof *changes);
        changes[(*count)++] = now;
    }
    return race_write_throttle(message, now);
}
