/* The computer's driving. It has the same car and the same one button as a person. Real-time safe. */
#pragma once

#include "core/race/physics.h"

bool computer_throttle(const race_state *state, const race_rules *rules, const track *road, unsigned computers,
                       int car);

/* A flying lap with no slip at all, which a daring driver can beat. It makes laps of different tracks comparable. */
int32_t computer_par_ms(const race_rules *rules, const track *road);
