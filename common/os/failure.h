/* Why something could not be done, as one line for the user. */
#pragma once

#include <stdbool.h>

typedef struct {
    char text[1024];
    const char *code; /* a stable word for programs to act on; NULL if the cause needs none */
} failure;

/* Sets the code, and the text, which should name the thing and the cause. The arguments may include the earlier ones.
 */
__attribute__((format(printf, 3, 4))) void failure_set_as(failure *why, const char *code, const char *format, ...);

#define failure_set(why, ...) failure_set_as(why, (const char *)0, __VA_ARGS__)

bool failure_is(const failure *why, const char *code);

/* For `return FAIL(why, ...)`. A macro, so that analysers see that it is false. */
#define FAIL(why, ...) (failure_set(why, __VA_ARGS__), false)
#define FAIL_AS(why, code, ...) (failure_set_as(why, code, __VA_ARGS__), false)
