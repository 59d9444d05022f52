#include "song/importer/name_sections.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/names.h"
#include "song/importer/vocabulary.h"

typedef struct {
    track *owner;
    char *section, *layer; /* NULL if the name does not split */
} split_name;

typedef void splitter(const char *name, split_name *split);

static void split_at(const char *name, const char *at, bool section_first, split_name *split) {
    char *before = names_trim(name, (int)(at - name)), *after = names_trim(at, (int)strlen(at));
    if (*before && *after) {
        free(split->section);
        free(split->layer);
        split->section = section_first ? before : after;
        split->layer = section_first ? after : before;
    } else {
        free(before);
        free(after);
    }
}

/* The section keeps its number, as in "verse 2 drums" and "drums verse 2", but "verse-2 drums" is track 2. */
static void split_by_word(const char *name, split_name *split) {
    for (const char *at = name; (at = strpbrk(at, " _-.")); at++) {
        char *before = text_format("%.*s", (int)(at - name), name);
        const bool starts = vocabulary_section_rank(before) >= 0;
        free(before);
        if (starts) split_at(name, at, true, split);
        if (starts && *at != ' ' && split->section) return;
        if (!starts && !split->section && vocabulary_section_rank(at) >= 0) split_at(name, at, false, split);
    }
}

static void split_by_mark(const char *name, split_name *split) {
    const char *at = strstr(name, " - ");
    if (at || (at = strchr(name, '-')) || (at = strchr(name, '_')) || (at = strchr(name, ' ')))
        split_at(name, at, true, split);
}

/* Whether the names make a table. Without a word such as "verse", that takes two layers that each come twice. */
static bool is_table(const split_name splits[], int count, bool needs_proof) {
    const char *recurring = NULL;
    bool sections_differ = false, proven = !needs_proof;
    for (int i = 0; i < count; i++) {
        if (!splits[i].section || (needs_proof && vocabulary_is_instrument(splits[i].section))) return false;
        sections_differ |= !names_equal(splits[i].section, splits[0].section);
        for (int k = 0; !proven && k < i; k++) {
            if (!names_equal(splits[k].layer, splits[i].layer)) continue;
            proven = recurring && !names_equal(recurring, splits[i].layer);
            recurring = splits[i].layer;
        }
    }
    return sections_differ && proven;
}

/* "1-Audio" and "2-Audio" are numbered tracks, and "Kick 1" and "Tuba 1" are numbered takes. */
static bool has_words(const split_name splits[], int count) {
    for (int i = 0; i < count; i++)
        if (!splits[i].section[strspn(splits[i].section, "0123456789")] ||
            !splits[i].layer[strspn(splits[i].layer, "0123456789")])
            return false;
    return true;
}

static bool is_listed_layer(const recipe *wishes, const char *name) {
    const track named = {.file = (char *)name};
    for (int i = 0; !json_object_get(wishes->edits, "layers") && i < wishes->layer_count; i++)
        if (recipe_names_exactly(wishes->layers[i].files, &named)) return true;
    return false;
}

/* A double choir's names make a table too, and so do those of singers with two microphones each. Those sound together,
 * and so are equally long. Arrangements that are equally long are loops of a band's instruments. */
static bool take_turns(const draft *work, const split_name splits[], int count) {
    enum { SAME_LENGTH_FRAMES = SONG_RATE / 10, MAX_LOOP_FRAMES = 64 * SONG_RATE };
    bool lengths_differ = false, even_within = true, are_short = true;
    int instruments = 0;
    for (int i = 0; i < count; i++) {
        if (recipe_mentions_arrangement(&work->wishes, splits[i].section) ||
            is_listed_layer(&work->wishes, splits[i].layer))
            return true;
        const family kind = vocabulary_family(splits[i].layer);
        instruments += kind != FAMILY_OTHER && kind != FAMILY_VOCALS;
        are_short &= splits[i].owner->frames <= MAX_LOOP_FRAMES;
        for (int k = 0; k < i; k++) {
            if (llabs(splits[i].owner->frames - splits[k].owner->frames) <= SAME_LENGTH_FRAMES) continue;
            lengths_differ = true;
            even_within = even_within && !names_equal(splits[i].section, splits[k].section);
        }
    }
    return (lengths_differ && even_within) || (are_short && 2 * instruments > count);
}

static bool try_splitter(draft *work, splitter *split, bool needs_proof) {
    split_name *splits = memory_new(work->track_count, sizeof *splits);
    int count = 0;
    DRAFT_EACH_TRACK (each, work) {
        splits[count].owner = each;
        /* A mix has no name left, and belongs to no arrangement. */
        if (*each->name && !vocabulary_is_mix(each->name)) split(each->name, &splits[count++]);
    }
    const bool could_fit = is_table(splits, count, needs_proof) && (!needs_proof || has_words(splits, count));
    const bool fits = could_fit && (!needs_proof || take_turns(work, splits, count));
    if (could_fit && !fits)
        draft_guess(work, "all files play together; set \"split_names\" to true if %s is an arrangement",
                    splits[0].section);
    for (int i = 0; i < count; i++) {
        track *owner = splits[i].owner;
        free(fits ? owner->folder : splits[i].section);
        free(fits ? owner->name : splits[i].layer);
        if (!fits) continue;
        owner->folder = splits[i].section;
        owner->name = splits[i].layer;
    }
    free(splits);
    return fits;
}

void name_sections_split(draft *work) {
    const wish wanted = work->wishes.split_names;
    if (wanted == WISH_NO) return;
    DRAFT_EACH_TRACK (each, work)
        if (strcmp(each->folder, TRACK_TOP_FOLDER) != 0) return;
    if ((try_splitter(work, split_by_word, false) || try_splitter(work, split_by_mark, wanted != WISH_YES)) &&
        wanted == WISH_GUESS)
        draft_guess(work,
                    "each file's name holds an arrangement and a layer; set \"split_names\" to false if that is wrong");
}
