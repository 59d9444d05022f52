/* Files are layers and sub-folders are arrangements, as far as song.json does not say otherwise. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/fields.h"
#include "song/importer/listing.h"

#define TOP_ARRANGEMENT "main"

static const char *source_of(const recipe_item *item) { return item->source ? item->source : item->name; }

static bool is_in(const listed_file *file, const char *folder) { return strcasecmp(file->folder, folder) == 0; }

static bool has_folder(const listing *found, const char *folder) {
    for (int i = 0; i < found->count; i++)
        if (is_in(&found->files[i], folder)) return true;
    return false;
}

static bool has_source(const recipe_item items[], int count, const char *source) {
    for (int i = 0; i < count; i++)
        if (strcasecmp(source_of(&items[i]), source) == 0) return true;
    return false;
}

static bool find_arrangements(draft *work, const listing *found, failure *why) {
    recipe *wishes = &work->wishes;
    for (int i = 0; i < found->count; i++) {
        const listed_file *file = &found->files[i];
        if (has_source(wishes->arrangements, wishes->arrangement_count, file->folder)) continue;
        if (wishes->arrangement_count == SONG_MAX_ARRANGEMENTS)
            return FAIL(why, "%s: more than %d arrangements (sub-folders with audio)", work->path,
                        SONG_MAX_ARRANGEMENTS);
        wishes->arrangements[wishes->arrangement_count++] =
            (recipe_item){.name = text_format("%s", is_in(file, LISTING_TOP) ? TOP_ARRANGEMENT : file->folder),
                          .source = text_format("%s", file->folder)};
    }
    return true;
}

static bool check_arrangements(draft *work, const listing *found, failure *why) {
    recipe *wishes = &work->wishes;
    for (int i = 0; i < wishes->arrangement_count; i++) {
        recipe_item *arrangement = &wishes->arrangements[i];
        if (has_folder(found, source_of(arrangement))) continue;
        const bool may_be_top = wishes->arrangement_count == 1 || strcasecmp(arrangement->name, TOP_ARRANGEMENT) == 0;
        if (arrangement->source || !may_be_top || !has_folder(found, LISTING_TOP))
            return FAIL(why, "%s/" SONG_FILE ": arrangement %d: no sub-folder with audio is named \"%s\"", work->path,
                        i + 1, source_of(arrangement));
        arrangement->source = text_format(LISTING_TOP);
    }
    return true;
}

static int compare_layers(const void *a, const void *b) {
    const char *first = ((const recipe_item *)a)->name, *second = ((const recipe_item *)b)->name;
    const int order = listing_compare(first, second);
    return order ? order : strcmp(first, second);
}

static bool find_layers(draft *work, const listing *found, failure *why) {
    recipe *wishes = &work->wishes;
    for (int i = 0; i < found->count; i++) {
        const listed_file *file = &found->files[i];
        if (!has_source(wishes->arrangements, wishes->arrangement_count, file->folder) ||
            has_source(wishes->layers, wishes->layer_count, file->bare_name))
            continue;
        if (wishes->layer_count == SONG_MAX_LAYERS)
            return FAIL(why, "%s: more than %d layers (audio files with different names)", work->path, SONG_MAX_LAYERS);
        wishes->layers[wishes->layer_count++] = (recipe_item){.name = text_format("%s", file->bare_name)};
    }
    qsort(wishes->layers, wishes->layer_count, sizeof *wishes->layers, compare_layers);
    return true;
}

static bool name_song(draft *work, const listing *found, failure *why) {
    const recipe *wishes = &work->wishes;
    song *packed = work->packed = memory_new(1, sizeof *packed);
    const int layers = packed->shape.layer_count = wishes->layer_count;
    const int arrangements = packed->shape.arrangement_count = wishes->arrangement_count;
    packed->title = text_format("%s", wishes->title ? wishes->title : found->title);
    for (int i = 0; i < layers; i++) packed->layer_names[i] = text_format("%s", wishes->layers[i].name);
    for (int i = 0; i < arrangements; i++)
        packed->arrangement_names[i] = text_format("%s", wishes->arrangements[i].name);
    packed->stems = memory_new(layers * arrangements, sizeof *packed->stems);
    work->stems = memory_new(layers * arrangements, sizeof *work->stems);
    return (fields_check_distinct(packed->layer_names, layers, "layers", why) &&
            fields_check_distinct(packed->arrangement_names, arrangements, "arrangements", why) &&
            fields_order(wishes->root, packed, why) && fields_race(wishes->root, packed, why)) ||
           FAIL(why, "%s%s: %s", work->path, wishes->root ? "/" SONG_FILE : "", why->text);
}

static bool place_file(draft *work, listed_file *file, int layer, failure *why) {
    for (int i = 0; i < work->wishes.arrangement_count; i++) {
        if (!is_in(file, source_of(&work->wishes.arrangements[i]))) continue;
        draft_stem *stem = draft_stem_at(work, i, layer);
        if (stem->path)
            return FAIL(why, "%s: %s and %s are both the layer \"%s\"; remove or rename one", work->path, stem->file,
                        file->path + file->file_offset, work->wishes.layers[layer].name);
        stem->path = text_format("%s", file->path);
        stem->file = stem->path + file->file_offset;
        file->used = true;
    }
    return true;
}

static bool place_layer(draft *work, listing *found, int layer, failure *why) {
    const char *source = source_of(&work->wishes.layers[layer]);
    for (int i = 0; i < found->count; i++) {
        listed_file *file = &found->files[i];
        const bool matches = strcasecmp(file->name, source) == 0 || strcasecmp(file->bare_name, source) == 0;
        if (matches && !place_file(work, file, layer, why)) return false;
    }
    for (int i = 0; i < work->wishes.arrangement_count; i++)
        if (draft_stem_at(work, i, layer)->path) return true;
    return FAIL(why, "%s/" SONG_FILE ": layer %d: no audio file is named \"%s\"", work->path, layer + 1, source);
}

static bool lay_out(draft *work, listing *found, failure *why) {
    const recipe *wishes = &work->wishes;
    const bool listed = wishes->arrangement_count > 0;
    if (!(listed ? check_arrangements : find_arrangements)(work, found, why) ||
        (!wishes->layer_count && !find_layers(work, found, why)) || !name_song(work, found, why))
        return false;
    if (!listed && wishes->arrangement_count > 1 && has_folder(found, LISTING_TOP))
        draft_guess(work, "the files beside the sub-folders are an arrangement of their own, " TOP_ARRANGEMENT);
    for (int i = 0; i < wishes->layer_count; i++)
        if (!place_layer(work, found, i, why)) return false;
    for (int i = 0; i < found->count; i++) {
        const listed_file *file = &found->files[i];
        if (!file->used) draft_skip(work, file->path + file->file_offset, "not listed in " SONG_FILE);
    }
    return true;
}

bool draft_lay_out(draft *work, failure *why) {
    listing found = {0};
    const bool ok = listing_read(work, &found, why) && lay_out(work, &found, why);
    listing_free(&found);
    return ok;
}
