#include "song/importer/recipe.h"

#include <stdlib.h>

#include "song/fields.h"

enum { MIN_BITRATE_KBPS = 16, MAX_BITRATE_KBPS = 510 };

typedef struct {
    const char *list_key, *word, *source_key;
    const char *const *keys;
    int max_count;
} item_kind;

static const item_kind LAYER = {"layers", "layer", "file",
                                (const char *const[]){"name", "file", "bitrate", "repeat", NULL}, SONG_MAX_LAYERS};
static const item_kind ARRANGEMENT = {"arrangements", "arrangement", "folder",
                                      (const char *const[]){"name", "folder", "bars", NULL}, SONG_MAX_ARRANGEMENTS};

static bool read_bars_and_bitrate(const json_t *object, int *bars, int *bitrate_kbps, failure *why) {
    return fields_int(object, "bars", 1, SONG_MAX_BARS, bars, why) &&
           (fields_int(object, "bitrate", MIN_BITRATE_KBPS, MAX_BITRATE_KBPS, bitrate_kbps, why) ||
            FAIL(why, "%s (kbit/s)", why->text));
}

static bool read_object(json_t *object, const item_kind *kind, recipe_item *item, failure *why) {
    if (!json_is_object(object)) return FAIL(why, "must be a name in quotes, or an object in { }");
    const json_t *repeat = json_object_get(object, "repeat");
    item->plays_once = json_is_false(repeat);
    return fields_check_keys(object, kind->keys, 1, why) && fields_name(object, "name", &item->name, why) &&
           fields_name(object, kind->source_key, &item->source, why) &&
           read_bars_and_bitrate(object, &item->bars, &item->bitrate_kbps, why) &&
           (!repeat || json_is_boolean(repeat) || FAIL(why, "\"repeat\" must be true or false, without quotes"));
}

static bool read_items(const json_t *root, const item_kind *kind, recipe_item items[], int *count, failure *why) {
    json_t *list = NULL;
    if (!fields_list(root, kind->list_key, kind->max_count, &list, why)) return false;
    *count = (int)json_array_size(list);
    for (int i = 0; i < *count; i++) {
        json_t *value = json_array_get(list, i);
        json_t *object = json_is_string(value) ? json_pack("{sO}", "name", value) : json_incref(value);
        const bool ok = read_object(object, kind, &items[i], why);
        json_decref(object);
        if (!ok) return FAIL(why, "%s %d: %s", kind->word, i + 1, why->text);
    }
    return true;
}

bool recipe_read(json_t *root, recipe *wishes, failure *why) {
    static const char *const keys[] = {"version",      "title", "bpm",     "metre", "bars", "layers",
                                       "arrangements", "order", "bitrate", "race",  NULL};
    wishes->root = json_incref(root);
    return fields_check_keys(root, keys, 0, why) && fields_name(root, "title", &wishes->title, why) &&
           fields_number(root, "bpm", SONG_MIN_BPM, SONG_MAX_BPM, &wishes->bpm, why) &&
           fields_metre(root, &wishes->beats_per_bar, &wishes->beat_unit, why) &&
           read_bars_and_bitrate(root, &wishes->bars, &wishes->bitrate_kbps, why) &&
           read_items(root, &LAYER, wishes->layers, &wishes->layer_count, why) &&
           read_items(root, &ARRANGEMENT, wishes->arrangements, &wishes->arrangement_count, why);
}

static void free_items(recipe_item items[], int count) {
    for (int i = 0; i < count; i++) {
        free(items[i].name);
        free(items[i].source);
    }
}

void recipe_free(recipe *wishes) {
    free_items(wishes->layers, wishes->layer_count);
    free_items(wishes->arrangements, wishes->arrangement_count);
    free(wishes->title);
    json_decref(wishes->root);
}
