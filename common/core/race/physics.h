/* A heat, one fixed step at a time. All in whole numbers, so every machine gets the same result. Real-time safe. */
#pragma once

#include <stdint.h>

#include "core/race/track.h"
#include "core/rate.h"

enum {
    RACE_MAX_CARS = 8,
    RACE_MAX_LAPS = 20,
    RACE_STEP_HZ = 120,
    RACE_STEP_FRAMES = SONG_RATE / RACE_STEP_HZ,
    RACE_FIRST_STEP = -RACE_STEP_HZ / 4, /* the lights go out at step 0 */
    RACE_LAST_STEP = 3600 * RACE_STEP_HZ,
    RACE_TOP_SPEED = 4800,  /* ticks a step, without a boost or a tow */
    RACE_BRAKING = 66,      /* ticks a step, each step */
    RACE_FULL_SLIP = 10000, /* at which a car leaves its slot */
    RACE_PENALTY_STEPS = RACE_STEP_HZ * 3 / 2,
};

typedef enum { RACE_EASY, RACE_NORMAL, RACE_HARD, RACE_DIFFICULTIES } race_difficulty;

typedef struct {
    int32_t seed, cars, laps, difficulty;
} race_rules;

typedef struct {
    int32_t distance, speed; /* off the track, those at which it left */
    int32_t throttle;        /* 0 or 1 */
    int32_t slip;            /* builds up while it is too fast for a bend */
    int32_t worst_slip;      /* of this slide; a daring one earns a boost */
    int32_t swing;           /* of its tail: the slip, smoothed, and signed as the bend is */
    int32_t boost_steps, off_steps;
    int32_t crashes, laps;
    int32_t lap_start_ms, last_lap_ms, best_lap_ms; /* 0 for none yet */
    int32_t own_best_ms;                            /* among the laps that the computer had no part in */
    int32_t helped_lap;                             /* 1 once the computer has driven in this lap */
    int32_t helped_steps;
    int32_t finish_ms; /* 0 until it finishes */
} race_car;

typedef struct {
    int32_t step;     /* the next to be taken */
    int32_t end_step; /* comes nearer as cars finish; by then all stand still */
    race_car cars[RACE_MAX_CARS];
} race_state;

/* Bit n is car n. */
typedef struct {
    unsigned throttles, computers;
} race_input;

race_state race_on_grid(void);

void race_step(race_state *state, const race_rules *rules, const track *road, race_input input);

/* The square of the fastest speed at which a car holds a bend without slipping. */
int64_t race_grip(const race_rules *rules, const track_piece *bend);

/* From 1. Cars that are level share a position. */
int race_position(const race_state *state, const race_rules *rules, int car);
