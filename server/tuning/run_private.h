/* Tune the room: every output is measured aloud, forty at a time, and the delays are set together at the end. */
#pragma once

#include "server/tuning/tuning_private.h"

bool run_start(tuning *self, const tuning_microphone *microphone, tuning_wishes wishes, frame_time now, failure *why);
void run_tick(tuning *self, frame_time now);

/* Its round has had its last report. */
void run_finish_turn(tuning *self, frame_time now);

/* With nothing changed. `problem` is NULL if the host asked. */
void run_abandon(tuning *self, const char *problem, frame_time now);
