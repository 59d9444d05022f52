/* The table of outputs and their measured delays, and what the rest of the server knows of each. */
#pragma once

#include "exhibit/config.h"
#include "server/tuning/tuning_private.h"

/* NULL if there is none; or if the table is full of those with seats. */
tuned_output *outputs_find(const tuning *self, const hash *identity, int index);
tuned_output *outputs_find_or_add(tuning *self, const hash *identity, int index);

/* Adds those of every speaker that has a seat. */
void outputs_add_seated(tuning *self, frame_time now);

/* Drops the delay of each that now plays through something else, and keeps the look-ahead in step. */
void outputs_follow_speakers(tuning *self, frame_time now);

/* NULL unless it has a seat here and may play. */
speaker *output_speaker(const tuning *self, const tuned_output *one);

int output_count_of(const speaker *seated);

/* What the config says of it, or a plain stereo pair. */
config_output output_setup(const speaker *seated, int index);

/* Of the master, its speaker and its group together. */
double output_fader_gain(const speaker *seated, int index);

/* Why it cannot be measured now: "away", "too_old", "joining" or "muted". Otherwise NULL. */
const char *output_obstacle(const tuning *self, const tuned_output *one);

/* How much later than due it plays, by its trim, its alignment and its measured delay. */
double output_offset_ms(const speaker *seated, const tuned_output *one);

/* Tells its speaker. */
void output_set_delay(tuning *self, tuned_output *one, measured_delay delay, frame_time now);
