/* Makes the next line-up and the settings into a heat. */
#pragma once

#include "server/race/race_state.h"

/* Drops phones that have lost their seats, and gives the queue its lanes. Returns whether anything changed. */
bool next_heat_tidy(race *self);

/* With the cars on the line. `afresh` asks for a new track, if the host has not fixed one. */
void next_heat_lay(race *self, bool afresh);

/* Only connected speakers listen, or a car would go silent beside one that is off. Returns whether that changed. */
bool next_heat_place_speakers(race *self);
