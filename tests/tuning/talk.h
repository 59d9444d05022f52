/* A few people talking: syllables of buzz through three formants, hisses and pauses. */
#pragma once

#include "tests/support/random.h"

/* Fills `count` frames at 48 kHz, with a mean square of 1. */
void talk_render(random_source *dice, float *out, int count);
