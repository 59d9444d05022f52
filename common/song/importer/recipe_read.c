/* Reads song.json one key at a time, so that a mistake can be traced to its line. */
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "song/importer/draft.h"
#include "song/importer/names.h"
#include "song/song_fields.h"

enum { MIN_BITRATE_KBPS = 16, MAX_BITRATE_KBPS = 510, MAX_MP3_DELAY_FRAMES = 10000 };

static const char *const SONG_KEYS[] = {
    "version",       "title", "bpm",   "metre",       "bars",        "bitrate",   "gain_db",      "layers",
    "order",         "race",  "keep",  "skip",        "max_layers",  "unlisted",  "arrangements", "downbeat",
    "sections",      "tails", "pairs", "split_names", "loop_points", "mp3_delay", "artist",       "songs",
    "split_folders", "rest",  "cues",  "free",        "scatter",     NULL};
static const char *const LAYER_KEYS[] = {"name", "file", "files", "bitrate", "repeat", "free", NULL};
static const char *const ARRANGEMENT_KEYS[] = {"name", "folder", "bars", "start_bar", NULL};

static bool is(const char *key, const char *known) { return strcmp(key, known) == 0; }

static bool read_name(const json_t *object, const char *key, char **name, failure *why) {
    char *typed = NULL;
    if (!fields_name(object, key, &typed, why)) return false;
    *name = names_tidy(typed);
    free(typed);
    return true;
}

/* Adds one name, or a list of them, to `names`. */
static bool read_names(const json_t *object, const char *key, json_t **names, failure *why) {
    json_t *value = json_object_get(object, key);
    const size_t count = json_is_array(value) ? json_array_size(value) : 1;
    if (count > DRAFT_MAX_TRACKS) return FAIL(why, "\"%s\" has more than %d names", key, DRAFT_MAX_TRACKS);
    if (!*names) *names = json_array();
    for (size_t i = 0; i < count; i++) {
        const char *typed = json_string_value(json_is_array(value) ? json_array_get(value, i) : value);
        if (!typed || !*typed) return FAIL(why, "\"%s\" must be a file's name in quotes, or a list of them", key);
        char *name = names_tidy(typed);
        json_array_append_new(*names, json_string(name));
        free(name);
    }
    return true;
}

static bool read_wish(const json_t *object, const char *key, wish *answer, failure *why) {
    const json_t *value = json_object_get(object, key);
    *answer = json_is_true(value) ? WISH_YES : WISH_NO;
    return json_is_boolean(value) || FAIL(why, "\"%s\" must be true or false, without quotes", key);
}

static bool read_bitrate(const json_t *object, int *bitrate_kbps, failure *why) {
    return fields_int(object, "bitrate", MIN_BITRATE_KBPS, MAX_BITRATE_KBPS, bitrate_kbps, why) ||
           FAIL(why, "%s (kbit/s)", why->text);
}

static bool read_layer_key(recipe *wishes, int index, const json_t *object, const char *key, failure *why) {
    recipe_layer *layer = &wishes->layers[index];
    if (is(key, "name")) return read_name(object, key, &layer->name, why);
    if (is(key, "file") || is(key, "files")) return read_names(object, key, &layer->files, why);
    if (is(key, "bitrate")) return read_bitrate(object, &layer->bitrate_kbps, why);
    if (is(key, "repeat")) return read_wish(object, key, &layer->repeats, why);
    if (is(key, "free")) return read_wish(object, key, &layer->runs_free, why);
    return fields_refuse_key(key, LAYER_KEYS, why);
}

static bool read_arrangement_key(recipe *wishes, int index, const json_t *object, const char *key, failure *why) {
    recipe_arrangement *arrangement = &wishes->arrangements[index];
    if (is(key, "name")) return read_name(object, key, &arrangement->name, why);
    if (is(key, "folder")) return read_name(object, key, &arrangement->folder, why);
    if (is(key, "bars")) return fields_int(object, key, 1, SONG_MAX_BARS, &arrangement->bars, why);
    if (!is(key, "start_bar")) return fields_refuse_key(key, ARRANGEMENT_KEYS, why);
    arrangement->is_cut = true;
    return fields_int(object, key, -SONG_MAX_BARS, SONG_MAX_BARS, &arrangement->start_bar, why);
}

typedef struct {
    const char *key, *word;
    int max_count;
    bool (*read_key)(recipe *wishes, int index, const json_t *object, const char *key, failure *why);
} item_kind;

/* Sets `field` to the key that is at fault, if one is. */
static bool read_item(recipe *wishes, const item_kind *kind, int index, json_t *object, const char **field,
                      failure *why) {
    if (!json_is_object(object)) return FAIL(why, "must be a name in quotes, or an object in { }");
    for (void *pair = json_object_iter(object); pair; pair = json_object_iter_next(object, pair)) {
        *field = json_object_iter_key(pair);
        if (!kind->read_key(wishes, index, object, *field, why)) return false;
    }
    *field = NULL;
    return json_object_get(object, "name") || FAIL(why, "\"name\" is missing");
}

static bool read_items(recipe *wishes, const item_kind *kind, int *count, failure *why) {
    json_t *list = NULL;
    if (!fields_list(wishes->root, kind->key, kind->max_count, &list, why))
        return recipe_blame(wishes, kind->key, -1, why);
    *count = (int)json_array_size(list);
    bool ok = true;
    for (int i = 0; ok && i < *count; i++) {
        json_t *value = json_array_get(list, i);
        json_t *object = json_is_string(value) ? json_pack("{sO}", "name", value) : json_incref(value);
        const char *field = NULL;
        ok = read_item(wishes, kind, i, object, &field, why) || FAIL(why, "%s %d: %s", kind->word, i + 1, why->text) ||
             recipe_blame_field(wishes, kind->key, i, field, why);
        json_decref(object);
    }
    return ok;
}

static bool read_unlisted(recipe *wishes, failure *why) {
    const char *text = json_string_value(json_object_get(wishes->root, "unlisted"));
    const int choice =
        text_to_choice(text ? text : "", (const char *const[]){"skip", "add", NULL}, "\"unlisted\"", why);
    wishes->adds_unlisted = choice == 1;
    return choice >= 0;
}

static bool read_song_key(recipe *wishes, const char *key, failure *why) {
    const json_t *root = wishes->root;
    wishes->has_gain |= is(key, "gain_db");
    wishes->has_downbeat |= is(key, "downbeat");
    wishes->has_mp3_delay |= is(key, "mp3_delay");
    if (is(key, "title")) return read_name(root, key, &wishes->title, why);
    if (is(key, "artist")) return read_name(root, key, &wishes->artist, why);
    if (is(key, "bpm"))
        return (wishes->has_no_tempo = json_is_null(json_object_get(root, key))) ||
               fields_number(root, key, SONG_MIN_BPM, SONG_MAX_BPM, &wishes->bpm, why);
    if (is(key, "metre")) return song_fields_metre(root, &wishes->beats_per_bar, &wishes->beat_unit, why);
    if (is(key, "bars")) return fields_int(root, key, 1, SONG_MAX_BARS, &wishes->bars, why);
    if (is(key, "bitrate")) return read_bitrate(root, &wishes->bitrate_kbps, why);
    if (is(key, "gain_db")) return fields_number(root, key, -SONG_MAX_GAIN_DB, SONG_MAX_GAIN_DB, &wishes->gain_db, why);
    if (is(key, "downbeat"))
        return fields_number(root, key, 0, SONG_MAX_HOURS * 3600, &wishes->downbeat_seconds, why) ||
               FAIL(why, "%s (seconds)", why->text);
    if (is(key, "sections"))
        return (wishes->has_no_sections = json_is_null(json_object_get(root, key))) ||
               fields_int(root, key, 1, SONG_MAX_BARS, &wishes->section_bars, why) || FAIL(why, "%s (bars)", why->text);
    if (is(key, "max_layers")) return fields_int(root, key, 1, SONG_MAX_LAYERS, &wishes->max_layers, why);
    if (is(key, "mp3_delay")) return fields_int(root, key, 0, MAX_MP3_DELAY_FRAMES, &wishes->mp3_delay_frames, why);
    if (is(key, "keep")) return read_names(root, key, &wishes->keep, why);
    if (is(key, "skip")) return read_names(root, key, &wishes->skip, why);
    if (is(key, "unlisted")) return read_unlisted(wishes, why);
    if (is(key, "tails")) return read_wish(root, key, &wishes->tails, why);
    if (is(key, "pairs")) return read_wish(root, key, &wishes->pairs, why);
    if (is(key, "split_names")) return read_wish(root, key, &wishes->split_names, why);
    if (is(key, "split_folders")) return read_wish(root, key, &wishes->split_folders, why);
    if (is(key, "songs")) return read_wish(root, key, &wishes->songs, why);
    if (is(key, "rest")) return read_wish(root, key, &wishes->rest, why);
    if (is(key, "free")) return read_wish(root, key, &wishes->runs_free, why);
    if (is(key, "cues"))
        return read_wish(root, key, &wishes->cues, why) ||
               FAIL(why, "%s; to add cues, put their files in a folder named " SONG_CUE_FOLDER, why->text);
    if (is(key, "loop_points")) return read_wish(root, key, &wishes->loop_points, why);
    for (int i = 0; SONG_KEYS[i]; i++)
        if (is(key, SONG_KEYS[i])) return true;
    return fields_refuse_key(key, SONG_KEYS, why);
}

/* A copy with every text tidy, and every key, since "order" may have names as its keys. */
static json_t *tidy_copy(json_t *value, int depth) { // NOLINT(misc-no-recursion)
    enum { DEEPEST_NAME = 3 };                       /* in the "cues" of a rule of "scatter" */
    if (json_is_string(value)) return draft_tidy_string(json_string_value(value));
    if (depth == DEEPEST_NAME || !(json_is_array(value) || json_is_object(value))) return json_incref(value);
    json_t *copy = json_is_array(value) ? json_array() : json_object();
    for (size_t i = 0; i < json_array_size(value); i++)
        json_array_append_new(copy, tidy_copy(json_array_get(value, i), depth + 1));
    for (void *pair = json_object_iter(value); pair; pair = json_object_iter_next(value, pair)) {
        char *key = names_tidy(json_object_iter_key(pair));
        json_object_set_new(copy, key, tidy_copy(json_object_iter_value(pair), depth + 1));
        free(key);
    }
    return copy;
}

/* These are to match the names of arrangements and cues, which are tidy. */
static void tidy_references(json_t *root) {
    for (const char *const *key = (const char *const[]){"order", "race", "scatter", NULL}; *key; key++)
        json_object_set_new(root, *key, tidy_copy(json_object_get(root, *key), 0));
}

bool recipe_read(recipe *wishes, json_t *typed, const char *text, const char *label, json_t *edits, failure *why) {
    static const item_kind layer = {"layers", "layer", SONG_MAX_LAYERS, read_layer_key};
    static const item_kind arrangement = {"arrangements", "arrangement", SONG_MAX_ARRANGEMENTS, read_arrangement_key};
    json_t *root = wishes->root = typed ? json_copy(typed) : json_object();
    wishes->edits = edits;
    wishes->typed = json_incref(typed);
    wishes->blamed = json_string("");
    if (edits) json_object_update(root, edits);
    tidy_references(root);
    if (text) {
        wishes->text = text_format("%s", text);
        wishes->label = text_format("%s", label);
    }
    for (void *pair = json_object_iter(root); pair; pair = json_object_iter_next(root, pair))
        if (!read_song_key(wishes, json_object_iter_key(pair), why))
            return recipe_blame(wishes, json_object_iter_key(pair), -1, why);
    if (!read_items(wishes, &layer, &wishes->layer_count, why) ||
        !read_items(wishes, &arrangement, &wishes->arrangement_count, why))
        return false;
    for (int i = 0; i < wishes->layer_count; i++)
        if (!wishes->layers[i].files) wishes->layers[i].files = json_pack("[s]", wishes->layers[i].name);
    return true;
}
