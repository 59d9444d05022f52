/* Why something could not be done, as one line for the user. */
#pragma once

#include <stdbool.h>

typedef struct {
    char text[1024];
} failure;

/* Sets the text, which should name the thing and the cause. The arguments may include the earlier text. */
__attribute__((format(printf, 2, 3))) void failure_set(failure *why, const char *format, ...);

/* For `return FAIL(why, ...)`. A macro, so that analysers see that it is false. */
#define FAIL(why, ...) (failure_set(why, __VA_ARGS__), false)
