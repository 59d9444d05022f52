/* The state of a session's tuning, for people. */
#pragma once

#include <jansson.h>

void print_tuning(const json_t *status);

/* Why an output in this "state" has not been measured, as a clause. NULL if it has been. */
const char *tuning_explain(const char *state);
