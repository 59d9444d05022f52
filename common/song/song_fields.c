#include "song/song_fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "json/json_text.h"

enum { MAX_BEATS_PER_BAR = 64, MAX_BEAT_UNIT = 32 };

_Static_assert((int)SONG_MAX_NAME_BYTES == (int)FIELDS_MAX_NAME_BYTES, "fields_name() reads a song's names");

json_t *song_fields_load(const char *bytes, size_t size, failure *why) {
    return json_text_load_file(bytes, size, SONG_FORMAT_VERSION, why);
}

/* A number from 1 and the spaces around it. sscanf() would add 10 kB to the phone's page. */
static bool read_count(const char **text, int most, int *count) {
    char *end;
    const long number = strtol(*text, &end, 10);
    *text = end + strspn(end, " \t");
    *count = (int)number;
    return number >= 1 && number <= most;
}

bool song_fields_metre(const json_t *object, int *beats_per_bar, int *beat_unit, failure *why) {
    if (!json_object_get(object, "metre")) return true;
    const char *rest = fields_text(object, "metre");
    if (read_count(&rest, MAX_BEATS_PER_BAR, beats_per_bar) && *rest++ == '/' &&
        read_count(&rest, MAX_BEAT_UNIT, beat_unit) && !*rest && (*beat_unit & (*beat_unit - 1)) == 0)
        return true;
    return FAIL(why, "\"metre\" must be like \"4/4\" or \"7/8\": 1 to %d over 1, 2, 4, 8, 16 or %d", MAX_BEATS_PER_BAR,
                MAX_BEAT_UNIT);
}

static int common_divisor(int a, int b) { return b ? common_divisor(b, a % b) : a; } // NOLINT(misc-no-recursion)

/* The order holds each arrangement as often as its weight says. Weights that do not fit it so are taken as shares of
 * a hundred passes. */
static bool read_weights(json_t *order, song *named, failure *why) {
    enum { MAX_WEIGHT = 1000000, SHARES = 100 };
    double weights[SONG_MAX_ARRANGEMENTS] = {0}, sum = 0;
    bool are_whole = true;
    for (void *pair = json_object_iter(order); pair; pair = json_object_iter_next(order, pair)) {
        const char *name = json_object_iter_key(pair);
        const int arrangement = song_find_arrangement(named, name, why);
        if (arrangement < 0 || !fields_number(order, name, 0, MAX_WEIGHT, &weights[arrangement], why)) return false;
        sum += weights[arrangement];
        are_whole &= weights[arrangement] == floor(weights[arrangement]);
    }
    if (sum == 0) return FAIL(why, "give at least one arrangement a weight above 0");
    song_shape *shape = &named->shape;
    int passes[SONG_MAX_ARRANGEMENTS], divisor = 0;
    for (int i = 0; i < shape->arrangement_count; i++) {
        const double share = are_whole && sum <= SONG_MAX_ORDER ? weights[i] : weights[i] * SHARES / sum;
        passes[i] = share > 0 ? (int)fmax(floor(share + 0.5), 1) : 0;
        divisor = common_divisor(divisor, passes[i]);
    }
    shape->is_shuffled = true;
    shape->order_count = 0;
    for (int i = 0; i < shape->arrangement_count; i++)
        for (int pass = 0; pass < passes[i]; pass += divisor) shape->order[shape->order_count++] = (uint8_t)i;
    return true;
}

bool song_fields_order(const json_t *object, song *named, failure *why) {
    json_t *order = json_object_get(object, "order");
    if (json_is_object(order)) return read_weights(order, named, why) || FAIL(why, "\"order\": %s", why->text);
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

const char *const SONG_RACE_KEYS[] = {"lobby", "race", "last_lap", "podium", NULL};

bool song_fields_race(const json_t *object, song *named, failure *why) {
    json_t *race = json_object_get(object, "race");
    if (race && !fields_check_keys(race, SONG_RACE_KEYS, 0, why)) return FAIL(why, "\"race\": %s", why->text);
    for (int i = 0; i < SONG_RACE_MOMENTS; i++) {
        const json_t *name = json_object_get(race, SONG_RACE_KEYS[i]);
        if (name && !json_is_string(name))
            return FAIL(why, "\"race\": \"%s\" must be an arrangement's name in quotes", SONG_RACE_KEYS[i]);
        named->race_arrangements[i] = name ? song_find_arrangement(named, json_string_value(name), why) : -1;
        if (name && named->race_arrangements[i] < 0)
            return FAIL(why, "\"race\": \"%s\": %s", SONG_RACE_KEYS[i], why->text);
    }
    return true;
}

bool song_fields_point(const json_t *pair, floor_point *point) {
    double metres[2];
    if (!fields_pair(pair, -FLOOR_MAX_METRES, FLOOR_MAX_METRES, metres)) return false;
    *point = (floor_point){(float)metres[0], (float)metres[1]};
    return true;
}
