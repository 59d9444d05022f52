/* Each name is a layer, unless song.json lists the layers or wants fewer of them. */
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/layout.h"
#include "song/importer/names.h"
#include "song/importer/vocabulary.h"

typedef struct {
    json_t *names;
    family kind; /* FAMILY_COUNT once it holds several */
} group;

static const char *first_name(const group *tracks) { return json_string_value(json_array_get(tracks->names, 0)); }

static bool has_tracks(const draft *work, const recipe_layer *layer) {
    DRAFT_EACH_TRACK (each, work)
        if (recipe_names(layer->files, each)) return true;
    return false;
}

static void drop_empty_layers(draft *work) {
    recipe *wishes = &work->wishes;
    int kept = 0;
    for (int i = 0; i < wishes->layer_count; i++) {
        recipe_layer *layer = &wishes->layers[i];
        if (has_tracks(work, layer)) {
            wishes->layers[kept++] = *layer;
            continue;
        }
        draft_unused_item(work, "layers", layer->name, "the layer %s has no audio, and is dropped", layer->name);
        free(layer->name);
        json_decref(layer->files);
    }
    wishes->layer_count = kept;
}

static int list_loose_names(const draft *work, group groups[]) {
    int count = 0;
    DRAFT_EACH_TRACK (each, work) {
        bool is_placed = false;
        for (int i = 0; !is_placed && i < work->wishes.layer_count; i++)
            is_placed = recipe_names(work->wishes.layers[i].files, each);
        for (int i = 0; !is_placed && i < count; i++) is_placed = names_equal(first_name(&groups[i]), each->name);
        if (!is_placed) groups[count++] = (group){json_pack("[s]", each->name), vocabulary_family(each->name)};
    }
    return count;
}

/* Joins the two smallest groups of one family, or failing that, the two smallest neighbours. */
static void join_nearest(group groups[], int count) {
    int into = 0, from = 1;
    size_t least = SIZE_MAX;
    for (int i = 0; i < count; i++) {
        for (int k = i + 1; k < count; k++) {
            const bool are_kin = groups[i].kind == groups[k].kind && groups[i].kind != FAMILY_COUNT;
            const size_t cost =
                json_array_size(groups[i].names) + json_array_size(groups[k].names) + (are_kin ? 0 : DRAFT_MAX_TRACKS);
            if ((are_kin || k == i + 1) && cost < least) {
                least = cost;
                into = i;
                from = k;
            }
            if (are_kin) break;
        }
    }
    if (groups[into].kind != groups[from].kind) groups[into].kind = FAMILY_COUNT;
    json_array_extend(groups[into].names, groups[from].names);
    json_decref(groups[from].names);
    memmove(&groups[from], &groups[from + 1], (count - from - 1) * sizeof *groups);
}

static bool is_taken(const recipe *wishes, const char *name) {
    for (int i = 0; i < wishes->layer_count; i++)
        if (names_equal(wishes->layers[i].name, name)) return true;
    return false;
}

static char *name_group(const recipe *wishes, const group *tracks) {
    const size_t others = json_array_size(tracks->names) - 1;
    const bool is_family = others && tracks->kind != FAMILY_COUNT && tracks->kind != FAMILY_OTHER;
    const char *base = is_family ? vocabulary_family_name(tracks->kind) : first_name(tracks);
    char *name = others && !is_family ? text_format("%s +%zu", base, others) : text_format("%s", base);
    for (int number = 2; is_taken(wishes, name); number++) {
        free(name);
        name = text_format("%s %d", base, number);
    }
    return name;
}

bool layout_find_layers(draft *work, failure *why) {
    recipe *wishes = &work->wishes;
    drop_empty_layers(work);
    group *groups = memory_new(work->track_count, sizeof *groups);
    int count = list_loose_names(work, groups);
    const int name_count = count;
    for (; wishes->max_layers && count > 1 && wishes->layer_count + count > wishes->max_layers; count--)
        join_nearest(groups, count);
    if (count < name_count)
        draft_guess(work, "%d tracks are grouped into %d layers by their names; list \"layers\" to choose", name_count,
                    count);
    const bool fits = wishes->layer_count + count <= SONG_MAX_LAYERS;
    for (int i = 0; i < count; i++) {
        if (fits) {
            const recipe_layer layer = {.name = name_group(wishes, &groups[i]), .files = json_incref(groups[i].names)};
            wishes->layers[wishes->layer_count++] = layer;
        }
        json_decref(groups[i].names);
    }
    free(groups);
    /* A song of nothing but cues still needs a layer, for its speakers to have seats. */
    if (!wishes->layer_count && fits)
        wishes->layers[wishes->layer_count++] = (recipe_layer){.name = text_format("silence"), .files = json_array()};
    return fits ||
           FAIL(why, "%s: more than %d layers (audio files with different names); group them with \"max_layers\"",
                work->label, SONG_MAX_LAYERS);
}
