#include "song/importer/recipe.h"

#include <stdlib.h>

#include "song/importer/names.h"
#include "json/json_place.h"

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
    free(wishes->text);
    free(wishes->label);
    json_decref(wishes->keep);
    json_decref(wishes->skip);
    json_decref(wishes->root);
    *wishes = (recipe){0};
}

bool recipe_blame_field(const recipe *wishes, const char *key, int item, const char *field, failure *why) {
    if (!wishes->text || json_object_get(wishes->edits, key) || !json_object_get(wishes->root, key)) return false;
    return FAIL(why, "%s: line %d: %s", wishes->label, json_place_line(wishes->text, key, item, field), why->text);
}

bool recipe_blame(const recipe *wishes, const char *key, int item, failure *why) {
    return recipe_blame_field(wishes, key, item, NULL, why);
}

static bool has_match(const json_t *list, const track *candidate, bool (*same)(const char *, const char *)) {
    const char *const names[] = {candidate->file, candidate->file_name, candidate->bare_name, candidate->sort_name,
                                 candidate->name};
    for (size_t i = 0; i < json_array_size(list); i++)
        for (size_t k = 0; k < sizeof names / sizeof *names; k++)
            if (names[k] && same(json_string_value(json_array_get(list, i)), names[k])) return true;
    return false;
}

bool recipe_names(const json_t *list, const track *candidate) { return has_match(list, candidate, names_match); }

bool recipe_names_exactly(const json_t *list, const track *candidate) {
    return has_match(list, candidate, names_equal);
}

bool recipe_asks_for(const recipe *wishes, const track *candidate) {
    for (int i = 0; i < wishes->layer_count; i++)
        if (recipe_names_exactly(wishes->layers[i].files, candidate)) return true;
    return recipe_names(wishes->keep, candidate);
}

bool recipe_cuts(const recipe *wishes) {
    for (int i = 0; i < wishes->arrangement_count; i++)
        if (wishes->arrangements[i].is_cut) return true;
    return wishes->section_bars || wishes->has_downbeat;
}

const recipe_arrangement *recipe_find_folder(const recipe *wishes, const char *folder) {
    for (int i = 0; i < wishes->arrangement_count; i++)
        if (wishes->arrangements[i].folder && names_equal(wishes->arrangements[i].folder, folder))
            return &wishes->arrangements[i];
    return NULL;
}
