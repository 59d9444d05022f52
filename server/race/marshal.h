/* Runs a heat: takes throttles, settles the physics, and hands cars to the computer and back. */
#pragma once

#include "server/race/race.h"

/* The start has been set. */
void marshal_begin(race *self);

/* Settles what is due, and returns the phase that the heat has reached. */
race_phase marshal_advance(race *self);

/* The sender drives this car. Returns whether it is news to the others. */
bool marshal_take_throttle(race *self, heat_throttle throttle);

/* Puts those who did most of their own driving on the leaderboard. */
void marshal_award_points(race *self);

/* The queue takes the lanes of the phones that did worst. The winner stays on. */
void marshal_rotate_drivers(race *self);
