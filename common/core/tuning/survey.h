/* A microphone's part in a round: it is given the sound, looks at it now and then, and has a finding for each signal.
 * The console, `tutti calibrate` and `tutti-speaker --microphone` all measure with this. One thread.
 *
 * It needs server time only to within 50 ms, since that error and the microphone's latency are in all delays alike.
 * The rate of the microphone's crystal is found from the signals themselves. */
#pragma once

#include <stddef.h>

#include "core/tuning/round.h"

typedef struct survey survey;

enum { SURVEY_MIN_RATE = 16000, SURVEY_MAX_RATE = 192000 };

/* About 35 MB, at a nominal rate within those limits. */
size_t survey_bytes(double rate_hz);

/* In that many zeroed bytes, aligned as by calloc(). */
survey *survey_init(void *memory, double rate_hz);

/* In place of any earlier round. With NULL it only forgets that one's sound. */
void survey_begin(survey *self, const tuning_round *round);

/* `frame` is when the first of the samples was heard. Those that belong to no round are dropped. */
void survey_hear(survey *self, const float *samples, int count, double frame);

/* When the next sample will be heard, from a caller whose times get better as it listens. */
void survey_mark_time(survey *self, double frame);

/* Some samples have been lost, which ends the round. */
void survey_note_gap(survey *self);

/* NULL until there is enough new sound for another look. A look takes some tenths of a second. */
const round_report *survey_look(survey *self);
