/* The queue, for people. */
#pragma once

#include <jansson.h>

void print_queue(const json_t *answer);
