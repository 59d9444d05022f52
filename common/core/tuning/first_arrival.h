/* Finds the direct sound in a response, where it need not be the loudest arrival, and says how far to trust it. */
#pragma once

#include "core/tuning/response.h"

typedef struct {
    round_verdict verdict;
    double step; /* in the response */
    double clarity_db, phase;
} first_arrival;

/* The loudest arrival of the present sum above its noise, in dB. NAN if it is too faint to be an arrival. */
double first_arrival_clarity_db(const response *room);

/* From the sum of all blocks for `drift`, which it does not leave as it was. */
first_arrival first_arrival_find(response *room, recording *heard, double drift);

/* The energy of what the ear fuses with an arrival at `step`, against that of an arrival of height 1. */
double first_arrival_energy(const response *room, double step);
