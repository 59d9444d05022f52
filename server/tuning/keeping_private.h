/* Keep in tune: newcomers are measured under the music at once, and the others again now and then. */
#pragma once

#include "server/tuning/tuning_private.h"

void keeping_tick(tuning *self, frame_time now);

/* Ends its round, if the latest report is the last or is enough. */
void keeping_take_report(tuning *self, frame_time now);

/* It has a new delay, so it is checked again soon. */
void keeping_note_measured(tuned_output *one, frame_time now);
