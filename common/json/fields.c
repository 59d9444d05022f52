#include "json/fields.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "os/memory.h"
#include "os/text.h"

enum { MAX_KEY_BYTES = 64, MAX_KEY_SLIPS = 2 };

static const char *quotes_hint(const json_t *value) { return json_is_string(value) ? ", without quotes" : ""; }

/* How many letters must be changed, added or removed, in any ASCII letter case. */
static int edit_distance(const char *typed, const char *known) {
    const int size = (int)strnlen(known, MAX_KEY_BYTES);
    int row[MAX_KEY_BYTES + 1];
    for (int j = 0; j <= size; j++) row[j] = j;
    for (int i = 0; typed[i] && i < MAX_KEY_BYTES; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= size; j++) {
            const int changed = diagonal + (tolower((unsigned char)typed[i]) != known[j - 1]);
            diagonal = row[j];
            row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[size];
}

/* NULL if none is near. */
static const char *likely_key(const char *key, const char *const known[]) {
    static const char *const other_words[][2] = {
        {"tempo", "bpm"},    {"time_signature", "metre"}, {"signature", "metre"}, {"name", "title"},
        {"title", "name"},   {"tracks", "layers"},        {"stems", "layers"},    {"measures", "bars"},
        {"length", "bars"},  {"scenes", "arrangements"},  {"path", "file"},       {"loop", "repeat"},
        {"gain", "gain_db"}, {"sequence", "order"}};
    for (size_t i = 0; i < sizeof other_words / sizeof *other_words; i++)
        for (int k = 0; known[k]; k++)
            if (edit_distance(key, other_words[i][0]) <= 1 && strcmp(known[k], other_words[i][1]) == 0) return known[k];
    const char *likely = NULL;
    for (int k = 0, nearest = MAX_KEY_SLIPS + 1; known[k]; k++) {
        const int distance = edit_distance(key, known[k]);
        if (distance >= nearest || distance >= (int)strlen(known[k])) continue;
        nearest = distance;
        likely = known[k];
    }
    return likely;
}

bool fields_refuse_key(const char *key, const char *const known[], failure *why) {
    const char *likely = likely_key(key, known);
    if (likely) return FAIL(why, "unknown key \"%.*s\"; did you mean \"%s\"?", MAX_KEY_BYTES, key, likely);
    failure_set(why, "unknown key \"%.*s\"; the keys are", MAX_KEY_BYTES, key);
    for (int i = 0; known[i]; i++) failure_set(why, "%s%s %s", why->text, i ? "," : "", known[i]);
    return false;
}

bool fields_check_keys(json_t *value, const char *const known[], int required, failure *why) {
    if (!json_is_object(value)) return FAIL(why, "must be an object in { }");
    for (void *pair = json_object_iter(value); pair; pair = json_object_iter_next(value, pair)) {
        const char *key = json_object_iter_key(pair);
        int i = 0;
        while (known[i] && strcmp(known[i], key) != 0) i++;
        if (!known[i]) return fields_refuse_key(key, known, why);
    }
    for (int i = 0; i < required; i++)
        if (!json_object_get(value, known[i])) return FAIL(why, "\"%s\" is missing", known[i]);
    return true;
}

static bool is_number_within(const json_t *value, double low, double high) {
    return json_is_number(value) && json_number_value(value) >= low && json_number_value(value) <= high;
}

bool fields_number(const json_t *object, const char *key, double low, double high, double *number, failure *why) {
    const json_t *value = json_object_get(object, key);
    if (!value) return true;
    if (!is_number_within(value, low, high))
        return FAIL(why, "\"%s\" must be a number from %g to %g%s", key, low, high, quotes_hint(value));
    *number = json_number_value(value);
    return true;
}

bool fields_int(const json_t *object, const char *key, int low, int high, int *number, failure *why) {
    const json_t *value = json_object_get(object, key);
    if (!value) return true;
    if (!is_number_within(value, low, high) || json_number_value(value) != (int)json_number_value(value))
        return FAIL(why, "\"%s\" must be a whole number from %d to %d%s", key, low, high, quotes_hint(value));
    *number = (int)json_number_value(value);
    return true;
}

bool fields_pair(const json_t *pair, double low, double high, double numbers[2]) {
    for (int i = 0; i < 2; i++) {
        numbers[i] = json_number_value(json_array_get(pair, i));
        if (!json_is_number(json_array_get(pair, i)) || numbers[i] < low || numbers[i] > high) return false;
    }
    return json_array_size(pair) == 2;
}

bool fields_range(const json_t *object, const char *key, double low, double high, double ends[2], failure *why) {
    const json_t *value = json_object_get(object, key);
    if (json_is_array(value))
        return (fields_pair(value, low, high, ends) && ends[0] <= ends[1]) ||
               FAIL(why, "a range of \"%s\" must be [least, most], each from %g to %g", key, low, high);
    return fields_number(object, key, low, high, &ends[0], why) && fields_number(object, key, low, high, &ends[1], why);
}

const char *fields_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double fields_number_or_0(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

bool fields_flag(const json_t *object, const char *key, bool *flag, failure *why) {
    const json_t *value = json_object_get(object, key);
    if (value && !json_is_boolean(value)) return FAIL(why, "\"%s\" must be true or false", key);
    if (value) *flag = json_is_true(value);
    return true;
}

bool fields_choice(const json_t *object, const char *key, const char *const choices[], int *choice, failure *why) {
    if (!json_object_get(object, key)) return true;
    const int found = text_to_choice(fields_text(object, key), choices, key, why);
    if (found >= 0) *choice = found;
    return found >= 0;
}

bool fields_list(const json_t *object, const char *key, int max_count, json_t **list, failure *why) {
    json_t *value = json_object_get(object, key);
    if (!value) return true;
    if (json_array_size(value) < 1 || json_array_size(value) > (size_t)max_count)
        return FAIL(why, "\"%s\" must be a list in [ ] of 1 to %d items", key, max_count);
    *list = value;
    return true;
}

bool fields_name(const json_t *object, const char *key, char **name, failure *why) {
    const json_t *value = json_object_get(object, key);
    if (!value) return true;
    const char *text = json_string_value(value);
    if (!text || !*text || strlen(text) > FIELDS_MAX_NAME_BYTES || text_has_controls(text))
        return FAIL(why, "\"%s\" must be one line of text in quotes, of 1 to %d bytes", key, FIELDS_MAX_NAME_BYTES);
    *name = memory_checked(strdup(text));
    return true;
}

int fields_find_name(char *const names[], int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (strcasecmp(names[i], name) == 0) return i;
    return -1;
}

bool fields_check_distinct(char *const names[], int count, const char *kind, failure *why) {
    for (int i = 0; i < count; i++)
        if (fields_find_name(names, i, names[i]) >= 0) return FAIL(why, "two %s are named \"%s\"", kind, names[i]);
    return true;
}
