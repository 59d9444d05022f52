/* Finds the line that a value stands on, which jansson does not keep. */
#pragma once

#include <jansson.h>

/* In valid JSON: the line of a key of the top object; or of an item of its list, unless `item` is -1; or of that
 * item's `field`, unless it is NULL. Where the text has no such thing, the line of what would hold it. */
int json_place_line(const char *text, const char *key, int item, const char *field);

/* The line of `key` in `holder`, which is an object or a list somewhere in the `root` that was parsed from the text.
 * Where `key` is NULL or absent, the line of `holder`. */
int json_place_of(const char *text, json_t *root, const json_t *holder, const char *key);
