/* A race's status, for people. */
#pragma once

#include <jansson.h>

void print_race(const json_t *status);
void print_leaderboard(const json_t *answer);

/* One line, with no end. */
void print_race_heading(const json_t *status);
