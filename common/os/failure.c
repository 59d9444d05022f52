#include "os/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool failure_is(const failure *why, const char *code) { return why->code && strcmp(why->code, code) == 0; }

void failure_set_as(failure *why, const char *code, const char *format, ...) {
    failure fresh = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    *why = fresh;
}
