/* Readers of the fields of a JSON object.
 * A reader leaves its result as it was when the key is absent, and names the key when it fails. */
#pragma once

#include <jansson.h>

#include "os/failure.h"

enum { FIELDS_MAX_NAME_BYTES = 255 };

/* Checks that `value` is an object with no keys but the `known` ones, and with the first `required` of them.
 * `known` ends with NULL. */
bool fields_check_keys(json_t *value, const char *const known[], int required, failure *why);

/* Says that `key` is none of the `known` ones, and which of them it may be meant for. Returns false. */
bool fields_refuse_key(const char *key, const char *const known[], failure *why);

bool fields_number(const json_t *object, const char *key, double low, double high, double *number, failure *why);

bool fields_int(const json_t *object, const char *key, int low, int high, int *number, failure *why);

/* A number, which is both ends of the range, or a list of the least and the most. */
bool fields_range(const json_t *object, const char *key, double low, double high, double ends[2], failure *why);

/* Whether the value is a list of two numbers, each from `low` to `high`. */
bool fields_pair(const json_t *pair, double low, double high, double numbers[2]);

/* The text at a key, or "". */
const char *fields_text(const json_t *object, const char *key);

/* The number at a key, or 0. */
double fields_number_or_0(const json_t *object, const char *key);

bool fields_flag(const json_t *object, const char *key, bool *flag, failure *why);

/* The index of the text among `choices`, which ends with NULL. */
bool fields_choice(const json_t *object, const char *key, const char *const choices[], int *choice, failure *why);

/* A list of 1 to `max_count` items. */
bool fields_list(const json_t *object, const char *key, int max_count, json_t **list, failure *why);

/* Text that is fit to be a name, as a copy for the caller to free. */
bool fields_name(const json_t *object, const char *key, char **name, failure *why);

/* The first of `names` that is `name` in any ASCII letter case, or -1. */
int fields_find_name(char *const names[], int count, const char *name);

/* Checks that no two names differ only in letter case. `kind` is what they name, in the plural. */
bool fields_check_distinct(char *const names[], int count, const char *kind, failure *why);
