#include "song/fields.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "os/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MAX_BEATS_PER_BAR = 64, MAX_BEAT_UNIT = 32, MAX_KEY_BYTES = 64, MAX_KEY_SLIPS = 2 };

static const char *quotes_hint(const json_t *value) { return json_is_string(value) ? ", without quotes" : ""; }

static bool check_version(const json_t *root, failure *why) {
    if (!json_is_object(root)) return FAIL(why, "must be an object in { }");
    int version = SONG_FORMAT_VERSION;
    if (!fields_int(root, "version", 1, INT_MAX, &version, why))
        return FAIL(why, "\"version\" must be %d%s", SONG_FORMAT_VERSION,
                    quotes_hint(json_object_get(root, "version")));
    if (version > SONG_FORMAT_VERSION)
        return FAIL(why, "format version %d needs a newer Tutti; this one reads version %d", version,
                    SONG_FORMAT_VERSION);
    return true;
}

/* Or somewhat more. jansson has no limit of its own, and 16 MB of "{}," would take it over a gigabyte. */
static size_t count_values(const char *bytes, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += bytes[i] == ',' || bytes[i] == '[' || bytes[i] == '{';
    return count;
}

json_t *fields_load(const char *bytes, size_t size, failure *why) {
    if (count_values(bytes, size) > SONG_MAX_MANIFEST_VALUES) {
        failure_set(why, "holds more than the limit of %d values", SONG_MAX_MANIFEST_VALUES);
        return NULL;
    }
    const size_t mark_size = strlen(BYTE_ORDER_MARK);
    const size_t start = size >= mark_size && memcmp(bytes, BYTE_ORDER_MARK, mark_size) == 0 ? mark_size : 0;
    json_error_t error;
    json_t *root = json_loadb(bytes + start, size - start, JSON_REJECT_DUPLICATES, &error);
    if (root && check_version(root, why)) return root;
    if (root)
        json_decref(root);
    else if (json_error_code(&error) == json_error_invalid_utf8 || memchr(bytes, 0, size))
        failure_set(why, "line %d: not UTF-8 text; save the file as UTF-8", error.line);
    else if (json_error_code(&error) == json_error_null_character)
        failure_set(why, "line %d: text may not hold \\u0000", error.line);
    else if (size == start)
        failure_set(why, "the file is empty; it needs at least { }");
    else if (json_error_code(&error) == json_error_invalid_syntax)
        failure_set(why, "line %d: %s; JSON needs straight double quotes, commas only between items, and no comments",
                    error.line, error.text);
    else
        failure_set(why, "line %d: %s", error.line, error.text);
    return NULL;
}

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
    if (!text || !*text || strlen(text) > SONG_MAX_NAME_BYTES || text_has_controls(text))
        return FAIL(why, "\"%s\" must be one line of text in quotes, of 1 to %d bytes", key, SONG_MAX_NAME_BYTES);
    *name = text_format("%s", text);
    return true;
}

bool fields_metre(const json_t *object, int *beats_per_bar, int *beat_unit, failure *why) {
    const json_t *value = json_object_get(object, "metre");
    if (!value) return true;
    char upper[4], lower[4], extra;
    if (json_is_string(value) && sscanf(json_string_value(value), " %3[0-9] / %3[0-9] %c", upper, lower, &extra) == 2 &&
        text_to_int(upper, 1, MAX_BEATS_PER_BAR, beats_per_bar) && text_to_int(lower, 1, MAX_BEAT_UNIT, beat_unit) &&
        (*beat_unit & (*beat_unit - 1)) == 0)
        return true;
    return FAIL(why, "\"metre\" must be like \"4/4\" or \"7/8\": 1 to %d over 1, 2, 4, 8, 16 or %d", MAX_BEATS_PER_BAR,
                MAX_BEAT_UNIT);
}

bool fields_order(const json_t *object, song *named, failure *why) {
    json_t *order = json_object_get(object, "order");
    if (json_is_array(order) && !json_array_size(order)) return true;
    if (!fields_list(object, "order", SONG_MAX_ORDER, &order, why)) return false;
    named->shape.order_count = (int)json_array_size(order);
    for (int i = 0; i < named->shape.order_count; i++) {
        const char *name = json_string_value(json_array_get(order, i));
        if (!name) return FAIL(why, "\"order\": item %d must be an arrangement's name in quotes", i + 1);
        const int arrangement = song_find_arrangement(named, name, why);
        if (arrangement < 0) return FAIL(why, "\"order\": %s", why->text);
        named->shape.order[i] = (uint8_t)arrangement;
    }
    return true;
}

const char *const FIELDS_RACE_KEYS[] = {"lobby", "race", "last_lap", "podium", NULL};

bool fields_race(const json_t *object, song *named, failure *why) {
    json_t *race = json_object_get(object, "race");
    if (race && !fields_check_keys(race, FIELDS_RACE_KEYS, 0, why)) return FAIL(why, "\"race\": %s", why->text);
    for (int i = 0; i < SONG_RACE_MOMENTS; i++) {
        const json_t *name = json_object_get(race, FIELDS_RACE_KEYS[i]);
        if (name && !json_is_string(name))
            return FAIL(why, "\"race\": \"%s\" must be an arrangement's name in quotes", FIELDS_RACE_KEYS[i]);
        named->race_arrangements[i] = name ? song_find_arrangement(named, json_string_value(name), why) : -1;
        if (name && named->race_arrangements[i] < 0)
            return FAIL(why, "\"race\": \"%s\": %s", FIELDS_RACE_KEYS[i], why->text);
    }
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
