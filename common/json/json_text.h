/* Between JSON values and their text. */
#pragma once

#include <jansson.h>

#include "os/failure.h"

enum {
    JSON_TEXT_MAX_DEPTH = 16,
    JSON_TEXT_MAX_VALUES = 400000, /* the longest song has 260,000; in memory each takes up to 300 bytes */
};

/* One object that a program wrote, which is not trusted. NULL on failure. */
json_t *json_text_parse(const char *bytes, size_t size, failure *why);

/* The top object of a file that a person may have typed, if its "version" is not above `newest`. NULL on failure, which
 * names the line. */
json_t *json_text_load_file(const char *bytes, size_t size, int newest, failure *why);

/* Takes over `value`, and returns its compact text for the caller to free. */
char *json_text_dump(json_t *value);

/* A line for the user as a JSON string, even if it quotes bytes that are not UTF-8. It is cut to a failure's length. */
__attribute__((format(printf, 1, 2))) json_t *json_text_line(const char *format, ...);
