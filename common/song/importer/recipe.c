#include "song/importer/recipe.h"

#include <stdlib.h>

#include "song/importer/names.h"
#include "json/json_place.h"

enum { MP3_DELAY_FRAMES = 1105 }; /* what LAME puts before the audio (576), and what any decoder does (529) */

void recipe_free(recipe *wishes) {
    for (int i = 0; i < wishes->layer_count; i++) {
        free(wishes->layers[i].name);
        json_decref(wishes->layers[i].files);
    }
    for (int i = 0; i < wishes->arrangement_count; i++) {
        free(wishes->arrangements[i].name);
        free(wishes->arrangements[i].folder);
    }
    free(wishes->title);
    free(wishes->artist);
    json_decref(wishes->typed);
    json_decref(wishes->blamed);
    free(wishes->text);
    free(wishes->label);
    json_decref(wishes->keep);
    json_decref(wishes->skip);
    json_decref(wishes->root);
    *wishes = (recipe){0};
}

bool recipe_blame_field(const recipe *wishes, const char *key, int item, const char *field, failure *why) {
    json_string_set(wishes->blamed, key);
    if (!wishes->text || json_object_get(wishes->edits, key) || !json_object_get(wishes->root, key)) return false;
    return FAIL(why, "%s: line %d: %s", wishes->label, json_place_line(wishes->text, key, item, field), why->text);
}

bool recipe_blame(const recipe *wishes, const char *key, int item, failure *why) {
    return recipe_blame_field(wishes, key, item, NULL, why);
}

static bool has_match(const json_t *list, const track *candidate, bool (*same)(const char *, const char *)) {
    enum { KNOWN_NAMES = 3 };
    const char *id = track_id(candidate);
    const char *const names[] = {id,
                                 basename(id),
                                 candidate->known_name,
                                 candidate->file,
                                 candidate->file_name,
                                 candidate->bare_name,
                                 candidate->sort_name,
                                 candidate->long_name,
                                 candidate->short_name,
                                 candidate->name};
    const size_t count = candidate->is_mistakable ? KNOWN_NAMES : sizeof names / sizeof *names;
    for (size_t i = 0; i < json_array_size(list); i++)
        for (size_t k = 0; k < count; k++)
            if (names[k] && same(json_string_value(json_array_get(list, i)), names[k])) return true;
    return false;
}

bool recipe_names(const json_t *list, const track *candidate) { return has_match(list, candidate, names_match); }

bool recipe_names_exactly(const json_t *list, const track *candidate) {
    return has_match(list, candidate, names_equal);
}

uint64_t recipe_layers_of(const recipe *wishes, const track *candidate) {
    uint64_t layers = 0;
    for (int i = 0; i < wishes->layer_count; i++)
        layers |= (uint64_t)recipe_names_exactly(wishes->layers[i].files, candidate) << i;
    for (int i = 0; !layers && i < wishes->layer_count; i++)
        layers = (uint64_t)recipe_names(wishes->layers[i].files, candidate) << i;
    return layers;
}

static bool is_text(const json_t *value, const char *name) {
    return json_is_string(value) && names_equal(json_string_value(value), name);
}

bool recipe_mentions_arrangement(const recipe *wishes, const char *name) {
    json_t *order = json_object_get(wishes->root, "order"), *race = json_object_get(wishes->root, "race");
    bool found = false;
    for (const recipe_arrangement *each = wishes->arrangements; each < wishes->arrangements + wishes->arrangement_count;
         each++)
        found = found || names_equal(each->folder ? each->folder : each->name, name);
    for (size_t i = 0; i < json_array_size(order); i++) found = found || is_text(json_array_get(order, i), name);
    for (void *pair = json_object_iter(order); pair; pair = json_object_iter_next(order, pair))
        found = found || names_equal(json_object_iter_key(pair), name);
    for (void *pair = json_object_iter(race); pair; pair = json_object_iter_next(race, pair))
        found = found || is_text(json_object_iter_value(pair), name);
    return found && strcmp(name, TRACK_TOP_FOLDER) != 0;
}

bool recipe_frees_layer(const recipe *wishes, int layer) {
    const wish own = wishes->layers[layer].runs_free;
    return (own ? own : wishes->runs_free) == WISH_YES;
}

bool recipe_frees_track(const recipe *wishes, const track *candidate) {
    const uint64_t layers = recipe_layers_of(wishes, candidate);
    for (int i = 0; i < wishes->layer_count; i++)
        if (layers >> i & 1 && !recipe_frees_layer(wishes, i)) return false;
    return layers || wishes->runs_free == WISH_YES;
}

bool recipe_takes_cues(const recipe *wishes, const char *folder) {
    return names_equal(folder, SONG_CUE_FOLDER) &&
           (wishes->cues ? wishes->cues == WISH_YES : !recipe_mentions_arrangement(wishes, folder));
}

int recipe_mp3_delay(const recipe *wishes) {
    return wishes->has_mp3_delay ? wishes->mp3_delay_frames : MP3_DELAY_FRAMES;
}

bool recipe_uses_loop_points(const recipe *wishes) { return wishes->loop_points != WISH_NO && !recipe_cuts(wishes); }

bool recipe_cuts(const recipe *wishes) {
    for (int i = 0; i < wishes->arrangement_count; i++)
        if (wishes->arrangements[i].is_cut) return true;
    return wishes->section_bars || (wishes->has_downbeat && !wishes->has_no_sections);
}

const recipe_arrangement *recipe_find_folder(const recipe *wishes, const char *folder) {
    for (int i = 0; i < wishes->arrangement_count; i++)
        if (wishes->arrangements[i].folder && names_equal(wishes->arrangements[i].folder, folder))
            return &wishes->arrangements[i];
    return NULL;
}
