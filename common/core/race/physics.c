#include "core/race/physics.h"

#include <stdlib.h>

#include "core/race/computer.h"
#include "core/race/whole.h"

enum {
    PUSH = 50, /* ticks a step, each step, from rest; drag takes it all at top speed */
    BOOST_PUSH = 34,
    SLIP_RECOVERY = 220,
    DARING_SLIP = RACE_FULL_SLIP * 2 / 5,
    DRIFT_BOOST_STEPS = RACE_STEP_HZ / 3,
    START_BOOST_STEPS = RACE_STEP_HZ / 2,
    START_WINDOW_STEPS = RACE_STEP_HZ / 8, /* either side of the beat */
    FULL_TOW_GAP = 900 * TRACK_TICKS,
    FULL_TOW_PERCENT = 14,
    STOPPING_STEPS = RACE_STEP_HZ,
    /* How long a heat goes on after the winner, and after the last person, has finished. */
    AFTER_WINNER_STEPS = 15 * RACE_STEP_HZ,
    AFTER_PEOPLE_STEPS = 3 * RACE_STEP_HZ,
};

static const int GRIP[] = {[RACE_EASY] = 92000, [RACE_NORMAL] = 72000, [RACE_HARD] = 66000};
/* Slip in one step, at twice the sideways force that the tyres hold. */
static const int SLIP_RATE[] = {[RACE_EASY] = 150, [RACE_NORMAL] = 190, [RACE_HARD] = 250};

race_state race_on_grid(void) { return (race_state){.step = RACE_FIRST_STEP, .end_step = RACE_LAST_STEP}; }

int64_t race_grip(const race_rules *rules, const track_piece *bend) {
    return (int64_t)GRIP[rules->difficulty] * abs(bend->radius);
}

static void change_speed(race_car *car, int tow_percent) {
    const int push = PUSH * (100 + tow_percent) / 100 + (car->boost_steps ? BOOST_PUSH : 0);
    const int drag = (int)((int64_t)PUSH * car->speed * car->speed / ((int64_t)RACE_TOP_SPEED * RACE_TOP_SPEED));
    car->speed = most(0, car->speed + (car->throttle ? push - drag : -RACE_BRAKING));
    car->boost_steps = most(0, car->boost_steps - 1);
}

static void take_bend(race_car *car, const race_rules *rules, const track_piece *piece, int tow_percent) {
    const int64_t grip = race_grip(rules, piece) * (100 + tow_percent) / 100;
    const int64_t excess = piece->radius ? (int64_t)car->speed * car->speed - grip : 0;
    car->slip =
        most(0, car->slip + (excess > 0 ? (int)(excess * SLIP_RATE[rules->difficulty] / grip) : -SLIP_RECOVERY));
    car->worst_slip = most(car->worst_slip, car->slip);
    car->swing += ((piece->radius > 0 ? car->slip : piece->radius < 0 ? -car->slip : 0) - car->swing) / 10;
    if (car->slip >= RACE_FULL_SLIP) {
        car->off_steps = RACE_PENALTY_STEPS;
        car->crashes++;
        car->slip = car->worst_slip = car->boost_steps = 0;
    } else if (!piece->radius) {
        if (car->worst_slip >= DARING_SLIP) car->boost_steps = DRIFT_BOOST_STEPS;
        car->worst_slip = 0;
    }
}

static int32_t better_ms(int32_t best_ms, int32_t lap_ms) { return best_ms ? least(best_ms, lap_ms) : lap_ms; }

/* The moment of crossing is found within the step, so that a photo finish has a winner. */
static void count_lap(race_car *car, const race_rules *rules, const track *road, int32_t step) {
    const int64_t over = car->distance - (int64_t)(car->laps + 1) * road->length;
    if (over < 0 || car->finish_ms || !car->speed) return;
    const int64_t past_line = over < car->speed ? over : car->speed; /* more only in a false snapshot */
    const int32_t now_ms = (int32_t)(((step + 1) * INT64_C(1000) - past_line * 1000 / car->speed) / RACE_STEP_HZ);
    car->last_lap_ms = now_ms - car->lap_start_ms;
    car->lap_start_ms = now_ms;
    car->best_lap_ms = better_ms(car->best_lap_ms, car->last_lap_ms);
    if (!car->helped_lap) car->own_best_ms = better_ms(car->own_best_ms, car->last_lap_ms);
    car->helped_lap = 0;
    if (++car->laps == rules->laps) car->finish_ms = now_ms;
}

static void move(race_car *car, const race_rules *rules, const track *road, int32_t step, int32_t lead) {
    if (car->off_steps) {
        if (!--car->off_steps) car->speed = car->swing = 0;
        return;
    }
    /* Whoever trails gets a little more power and grip, which keeps the field together. */
    const int tow_percent = within(lead - car->distance, 0, FULL_TOW_GAP) * FULL_TOW_PERCENT / FULL_TOW_GAP;
    change_speed(car, tow_percent);
    car->distance += car->speed;
    count_lap(car, rules, road, step);
    if (car->finish_ms) car->slip = car->worst_slip = 0;
    take_bend(car, rules, &road->pieces[track_piece_at(road, car->distance)], tow_percent);
}

static void bring_end_nearer(race_state *state, const race_rules *rules, unsigned computers) {
    unsigned finished = 0;
    const unsigned all = (1U << rules->cars) - 1, people = all & ~computers;
    for (int i = 0; i < rules->cars; i++) finished |= (unsigned)(state->cars[i].finish_ms > 0) << i;
    if (!finished) return;
    const bool people_are_home = people && (finished & people) == people;
    const int wait = finished == all ? STOPPING_STEPS : people_are_home ? AFTER_PEOPLE_STEPS : AFTER_WINNER_STEPS;
    state->end_step = least(state->end_step, state->step + wait);
}

void race_step(race_state *state, const race_rules *rules, const track *road, race_input input) {
    if (state->step >= state->end_step) return;
    const race_state before = *state;
    int32_t lead = 0;
    for (int i = 0; i < rules->cars; i++) lead = most(lead, before.cars[i].distance);
    for (int i = 0; i < rules->cars; i++) {
        race_car *car = &state->cars[i];
        const bool is_computer = input.computers >> i & 1;
        const bool is_racing = !car->finish_ms && state->step < state->end_step - STOPPING_STEPS;
        const bool throttle = is_racing && (is_computer ? computer_throttle(&before, rules, road, input.computers, i)
                                                        : input.throttles >> i & 1);
        if (throttle && !car->throttle && !is_computer && abs(state->step) <= START_WINDOW_STEPS)
            car->boost_steps = START_BOOST_STEPS;
        car->throttle = throttle;
        if (state->step < 0) continue;
        car->helped_lap |= is_computer;
        car->helped_steps += is_computer && is_racing;
        move(car, rules, road, state->step, lead);
    }
    state->step++;
    bring_end_nearer(state, rules, input.computers);
}

static bool is_ahead(const race_car *a, const race_car *b) {
    if (a->finish_ms && b->finish_ms) return a->finish_ms < b->finish_ms;
    return a->finish_ms || (!b->finish_ms && a->distance > b->distance);
}

int race_position(const race_state *state, const race_rules *rules, int car) {
    int position = 1;
    for (int other = 0; other < rules->cars; other++) position += is_ahead(&state->cars[other], &state->cars[car]);
    return position;
}
