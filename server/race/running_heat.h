/* Runs a heat: takes throttles, settles the physics, and hands cars to the computer and back. */
#pragma once

#include "server/race/race_state.h"

/* The start has been set. */
void running_heat_begin(race *self, frame_time now);

/* Settles what is due, and returns the phase that the heat has reached. */
race_phase running_heat_advance(race *self, frame_time now);

/* The sender drives this car. Returns whether the others need to hear of it. */
bool running_heat_take_throttle(race *self, heat_throttle throttle, frame_time now);

/* Puts those who did most of their own driving on the leaderboard. */
void running_heat_award_points(race *self, frame_time now);
