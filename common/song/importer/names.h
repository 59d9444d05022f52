/* The names of users' files, as text. All but names_tidy() take names that are tidy. */
#pragma once

#include <stdbool.h>

/* What stands between the words of a name. */
#define NAMES_SEPARATORS " _-.,()[]"

/* A copy that JSON can hold and a terminal can show, with accents composed as they are typed, which is not how macOS
 * stores them. The caller frees it. */
char *names_tidy(const char *text);

/* As strcmp(), but in any letter case and with 2 before 10. */
int names_compare(const char *a, const char *b);

/* In any letter case, and with Windows' \ for /. */
bool names_equal(const char *a, const char *b);

/* The same, but a * in `pattern` stands for any text. */
bool names_match(const char *pattern, const char *name);

/* Whether the name, read without its digits and separators, is one of `words`: lower case, between spaces. */
bool names_is_one_of(const char *name, const char *words);

/* Whether any of its words is, or is the plural of, one of those. */
bool names_has_one_of(const char *name, const char *words);

/* Where the last of `words` ends in the name, if it has them all in that order; or 0. */
int names_find_words(const char *name, const char *words);

/* Whether what follows its last dot is one of those. */
bool names_has_suffix(const char *name, const char *suffixes);

/* A copy of the first `size` bytes, without separators at its ends or a bracket that has lost its partner. */
char *names_trim(const char *name, int size);

char *names_without_suffix(const char *name);
