/* The fields of song.json, which the typed form and the packed form share.
 * A reader leaves its result as it was when the key is absent, and names the key when it fails. */
#pragma once

#include <jansson.h>

#include "song/song.h"

/* The top object, if its version is one that we read. NULL on failure. */
json_t *fields_load(const char *bytes, size_t size, failure *why);

/* Checks that `value` is an object with no keys but the `known` ones, and with the first `required` of them.
 * `known` ends with NULL. */
bool fields_check_keys(json_t *value, const char *const known[], int required, failure *why);

/* Says that `key` is none of the `known` ones, and which of them it may be meant for. Returns false. */
bool fields_refuse_key(const char *key, const char *const known[], failure *why);

bool fields_number(const json_t *object, const char *key, double low, double high, double *number, failure *why);

bool fields_int(const json_t *object, const char *key, int low, int high, int *number, failure *why);

/* A list of 1 to `max_count` items. */
bool fields_list(const json_t *object, const char *key, int max_count, json_t **list, failure *why);

/* Text that is fit to be a name, as a copy for the caller to free. */
bool fields_name(const json_t *object, const char *key, char **name, failure *why);

bool fields_metre(const json_t *object, int *beats_per_bar, int *beat_unit, failure *why);

/* Looks up the arrangements that "order" lists, and sets the song's order. */
bool fields_order(const json_t *object, song *named, failure *why);

/* The keys of "race", in the order of the song's race_arrangements, and then NULL. */
extern const char *const FIELDS_RACE_KEYS[];

/* Looks up the arrangements that "race" names, and sets all of the song's race_arrangements. */
bool fields_race(const json_t *object, song *named, failure *why);

/* The first of `names` that is `name` in any ASCII letter case, or -1. */
int fields_find_name(char *const names[], int count, const char *name);

/* Checks that no two names differ only in letter case. `kind` is what they name, in the plural. */
bool fields_check_distinct(char *const names[], int count, const char *kind, failure *why);
