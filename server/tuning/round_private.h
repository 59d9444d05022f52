/* The round that is under way: who plays which signal, and what the microphone has found of them. */
#pragma once

#include "server/tuning/tuning_private.h"

/* Adds an output to the next round, unless that is full or has it already. An anchor is there to be compared with. */
void round_add(tuning *self, tuned_output *one, bool is_anchor);

/* Adds up to `count` anchors: the best heard of those that `fits`. */
void round_add_anchors(tuning *self, int count, bool (*fits)(const tuned_output *one));

/* Tells the speakers and the microphone. */
void round_open(tuning *self, bool hidden, frame_time now);
void round_close(tuning *self, frame_time now);

/* Stops the signals that have been heard for sure. */
void round_take_report(tuning *self, const round_report *report, frame_time now);

/* Stops their signals, heard or not. */
void round_stop_anchors(tuning *self, frame_time now);

/* Whether its last report should have come by now. */
bool round_is_overdue(const tuning *self, frame_time now);

/* A finding, less the travel to this microphone. It is unsteady if the output's settings have changed meanwhile.
 * `travel_ms` may be NULL. */
round_finding round_result(const tuning *self, const tuning_microphone *microphone, int index, double *travel_ms);

/* Whether the microphone's position and some output's are known. */
bool round_knows_travel(const tuning *self, const tuning_microphone *microphone);

/* Tells it, if it is a speaker's. The others ask. */
void microphone_tell(tuning *self, const tuning_microphone *microphone, frame_time now);
bool microphone_is_same(const tuning_microphone *a, const tuning_microphone *b);
bool microphone_is_open(const microphone_link *link, frame_time now);
bool microphone_is_overdue(const microphone_link *link, frame_time now);

tuning_outcome outcome_of(round_verdict verdict);

/* The value that this share of them lie below. Sorts them. */
double quantile(double *values, int count, double share);

/* Delays are counted from this quantile of the speakers. The quick ones hardly move, and the slow ones play early, so a
 * slow newcomer does not move the whole room. */
#define ZERO_QUANTILE 0.25
