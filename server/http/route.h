/* Matches paths against patterns. */
#pragma once

#include <stdbool.h>

/* The parts of a path that stood for a pattern's wildcards. */
typedef struct {
    char names[3][128];
} route_match;

/* A star or a {name} in `pattern` matches one whole part between slashes. */
bool route_matches(const char *pattern, const char *path, route_match *match);
