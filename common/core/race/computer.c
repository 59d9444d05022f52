#include "core/race/computer.h"

#include "core/dice.h"
#include "core/race/whole.h"

enum {
    THINKING_STEPS = 12, /* a thumb is no quicker, and an engine would stutter */
    SIGHT = 320 * TRACK_TICKS,
    FULL_GAP = 700 * TRACK_TICKS,
    BLUNDER_PERCENT = 330,
};

/* Daring is the sideways force that it aims for, in percent of what the tyres hold. */
static const struct {
    int daring, spread, bends_to_a_blunder, top_percent;
    int mercy; /* daring that it gives up when far ahead of every person */
} SKILLS[] = {
    [RACE_EASY] = {62, 24, 30, 72, 30},
    [RACE_NORMAL] = {102, 36, 36, 88, 34},
    [RACE_HARD] = {142, 24, 70, 200, 0},
};

/* Whether it could still slow down for every bend in sight, after holding the throttle for `steps` more. */
static bool is_clear(const race_car *car, const race_rules *rules, const track *road, int steps, int daring) {
    const int64_t speed = car->speed + steps * 20;
    int index = track_piece_at(road, car->distance);
    for (int32_t ahead = road->pieces[index].start - track_wrap(road, car->distance); ahead < SIGHT;) {
        const track_piece *piece = &road->pieces[index];
        const int64_t braking_room = most(0, ahead - car->speed * steps);
        if (piece->radius && speed * speed > race_grip(rules, piece) * daring / 100 + braking_room * 2 * RACE_BRAKING)
            return false;
        ahead += piece->length;
        index = (index + 1) % road->piece_count;
    }
    return true;
}

/* 0 to 100: how far it leads the best person. */
static int lead_percent(const race_state *state, const race_rules *rules, unsigned computers, int car) {
    int32_t best = -1;
    for (int i = 0; i < rules->cars; i++)
        if (!(computers >> i & 1)) best = most(best, state->cars[i].distance);
    return best < 0 ? 0 : within(state->cars[car].distance - best, 0, FULL_GAP) * 100 / FULL_GAP;
}

bool computer_throttle(const race_state *state, const race_rules *rules, const track *road, unsigned computers,
                       int car) {
    const race_car *own = &state->cars[car];
    const uint32_t character = dice_mix(rules->seed, car);
    if (state->step < (int)(character % 16)) return false;
    if ((state->step + character) % THINKING_STEPS) return own->throttle;

    /* Its mood changes every few bends, and after a crash. */
    dice mood = {.seed = dice_mix(character, own->distance / SIGHT + 1000U * own->crashes)};
    const int skill = rules->difficulty, spread = SKILLS[skill].spread;
    if (dice_below(&mood, SKILLS[skill].bends_to_a_blunder) == 0)
        return is_clear(own, rules, road, THINKING_STEPS, BLUNDER_PERCENT);
    const int daring = SKILLS[skill].daring + (int)(character >> 8) % spread - spread + dice_below(&mood, spread) -
                       SKILLS[skill].mercy * lead_percent(state, rules, computers, car) / 100;
    return own->slip < RACE_FULL_SLIP * 3 / 5 && own->speed < RACE_TOP_SPEED * SKILLS[skill].top_percent / 100 &&
           is_clear(own, rules, road, THINKING_STEPS, most(daring, 30));
}

int32_t computer_par_ms(const race_rules *rules, const track *road) {
    const race_rules alone = {.cars = 1, .laps = 2, .difficulty = rules->difficulty};
    race_state state = race_on_grid();
    while (!state.cars[0].finish_ms && state.step < state.end_step)
        race_step(&state, &alone, road, (race_input){.throttles = is_clear(&state.cars[0], &alone, road, 1, 100)});
    return state.cars[0].last_lap_ms;
}
