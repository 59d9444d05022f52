/* The few calls of jansson that the shared readers and writers make, so that a page runs those as they are. Here the
 * browser's own JSON does the work (json_values.js). A value is an index into JavaScript's list, and lasts until the
 * script that called the module has ended. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "web/export.h"

typedef struct json_t json_t;

/* In the order of json_values.js. */
enum { JSON_ABSENT, JSON_OBJECT, JSON_ARRAY, JSON_STRING, JSON_NUMBER, JSON_BOOLEAN, JSON_NULL };

int IMPORT(json_kind)(const json_t *value);
json_t *IMPORT(json_object_get)(const json_t *object, const char *key);
json_t *IMPORT(json_object_keys)(const json_t *object);
size_t IMPORT(json_array_size)(const json_t *array);
json_t *IMPORT(json_array_get)(const json_t *array, size_t index);
const char *IMPORT(json_string_value)(const json_t *string);
double IMPORT(json_number_value)(const json_t *number);
bool IMPORT(json_is_true)(const json_t *value);

#define json_is_object(value) (json_kind(value) == JSON_OBJECT)
#define json_is_array(value) (json_kind(value) == JSON_ARRAY)
#define json_is_string(value) (json_kind(value) == JSON_STRING)
#define json_is_number(value) (json_kind(value) == JSON_NUMBER)
#define json_is_boolean(value) (json_kind(value) == JSON_BOOLEAN)
#define json_is_null(value) (json_kind(value) == JSON_NULL)

/* An iterator is the list of the keys that remain, or NULL for none. */
json_t *IMPORT(json_array_rest)(const json_t *array);
#define json_object_iter(object) json_object_keys(object)
#define json_object_iter_next(object, keys) json_array_rest(keys)
#define json_object_iter_key(keys) json_string_value(json_array_get(keys, 0))

json_t *IMPORT(json_object)(void);
json_t *IMPORT(json_array)(void);
json_t *IMPORT(json_string)(const char *text);
json_t *IMPORT(json_real)(double number);
json_t *IMPORT(json_boolean)(bool flag);
void IMPORT(json_object_set_new)(json_t *object, const char *key, json_t *value);
void IMPORT(json_array_append_new)(json_t *array, json_t *value);

#define json_integer(number) json_real((double)(number))
#define json_true() json_boolean(true)
#define json_false() json_boolean(false)
#define json_decref(value) ((void)(value))
