/* Finds the line that a value stands on, which jansson does not keep. */
#pragma once

/* In valid JSON: the line of a key of the top object; or of an item of its list, unless `item` is -1; or of that
 * item's `field`, unless it is NULL. Where the text has no such thing, the line of what would hold it. */
int json_place_line(const char *text, const char *key, int item, const char *field);
