/* Strings, and text that users supply. */
#pragma once

#include <stddef.h>

#include "os/failure.h"

/* A new string for the caller to free. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *text_format(const char *format, ...);

/* Replaces control characters, changes of direction and whatever is not UTF-8 with '?', in place, so that a terminal or
 * a log shows it as text. */
void text_disarm(char *text);

/* Copies as many whole characters as fit in `size` bytes, which is at least 2, without those that would reverse the
 * text after the name. If none is left the copy is "?". */
void text_copy_name(char *copy, size_t size, const char *name);

bool text_has_controls(const char *text);

/* Whether it has nothing but the spaces that keyboards type, and ones of no width. */
bool text_is_blank(const char *text);

/* Reads the whole of `text` as a number from `low` to `high`. */
bool text_to_number(const char *text, double low, double high, double *number);

/* Likewise, a whole number. */
bool text_to_int(const char *text, int low, int high, int *number);

/* The index of `text` among `choices`, which ends with NULL. Otherwise -1, and "`what` must be A, B or C". */
int text_to_choice(const char *text, const char *const choices[], const char *what, failure *why);

/* How wide UTF-8 is on a terminal, counting one column to a character. */
int text_columns(const char *text);
