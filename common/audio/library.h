/* Loads a sound server's library when it is first needed, so that a machine with no server needs none installed. */
#pragma once

#include "os/failure.h"

/* For a list of functions: the fields of a struct that points to them, and their names in the same order. */
#define LIBRARY_FIELD(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define LIBRARY_NAME(name) #name,

/* Fills such a struct. `names` ends with NULL. The library stays loaded. */
bool library_load(const char *file, const char *const names[], void *functions, failure *why);
