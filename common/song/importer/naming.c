/* Each step takes something off the tracks' names, until the names of the layers are left. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/text.h"
#include "song/importer/name_sections.h"
#include "song/importer/name_tempo.h"
#include "song/importer/names.h"
#include "song/importer/vocabulary.h"

enum { MAX_TRACK_NUMBER_DIGITS = 3 };

static void rename_track(track *each, char *name) {
    free(each->name);
    each->name = name;
}

static void keep_from(track *each, size_t start) {
    rename_track(each, names_trim(each->name + start, (int)strlen(each->name + start)));
}

static bool is_separator(char byte) { return byte && strchr(NAMES_SEPARATORS, byte); }

static bool has_letters(const char *name) { return name[strspn(name, NAMES_SEPARATORS "0123456789")] != 0; }

static void drop_tempo(track *each) {
    name_tempo found = {.end = each->name};
    while (name_tempo_find(each->name, found.end, &found)) {
        if (!found.is_marked) continue;
        char *before = names_trim(each->name, (int)(found.start - each->name));
        char *joined = text_format("%s%s", before, found.end + strspn(found.end, ")]"));
        if (has_letters(joined)) rename_track(each, names_trim(joined, (int)strlen(joined)));
        free(joined);
        free(before);
        return;
    }
}

/* The side that a mono track's last word names, and the size of its name without that. */
static track_side side_of(const track *each, int *size) {
    int end = (int)strlen(each->name);
    end -= end && each->name[end - 1] == ')';
    int start = end;
    while (start && !is_separator(each->name[start - 1])) start--;
    for (*size = start; *size && is_separator(each->name[*size - 1]);) --*size;
    if (!*size || each->format.channels != 1 || strpbrk(each->name + start, "0123456789")) return SIDE_BOTH;
    return names_is_one_of(each->name + start, " l left ")    ? SIDE_LEFT
           : names_is_one_of(each->name + start, " r right ") ? SIDE_RIGHT
                                                              : SIDE_BOTH;
}

static track *find_partner(const draft *work, const track *half, track_side side, int size) {
    DRAFT_EACH_TRACK (other, work) {
        int other_size;
        const track_side other_side = other->side ? SIDE_BOTH : side_of(other, &other_size);
        if (other_side && other_side != side && other_size == size && strncasecmp(other->name, half->name, size) == 0 &&
            names_equal(other->folder, half->folder))
            return other;
    }
    return NULL;
}

static void join_pairs(draft *work) {
    DRAFT_EACH_TRACK (half, work) {
        int size;
        const track_side side = half->side ? SIDE_BOTH : side_of(half, &size);
        if (!side) continue;
        track *partner = find_partner(work, half, side, size);
        if (!partner) {
            draft_guess(work, "%s has no %s half, and plays as mono", half->file, side == SIDE_LEFT ? "right" : "left");
            continue;
        }
        draft_guess(work, "%s and %s are one stereo stem; set \"pairs\" to false if not", half->file, partner->file);
        half->side = side;
        partner->side = side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
        half->name[size] = partner->name[size] = 0;
    }
}

static bool starts_with_words(const char *name, const char *prefix, int size) {
    return strncasecmp(name, prefix, size) == 0 && (!name[size] || is_separator(name[size]));
}

/* The whole words that all names start with, if there are names that differ. For the caller to free. */
static char *common_prefix(const draft *work) {
    const char *first = draft_next_track(work, NULL)->name;
    int size = (int)strlen(first);
    bool differ = false;
    DRAFT_EACH_TRACK (each, work) {
        differ |= !names_equal(each->name, first);
        while (size && !(starts_with_words(each->name, first, size) && starts_with_words(first, first, size))) size--;
    }
    while (size && is_separator(first[size - 1]) && first[size - 1] != ')') size--;
    return text_format("%.*s", differ ? size : 0, first);
}

static bool recurs_after_number(const draft *work, size_t start) {
    DRAFT_EACH_TRACK (each, work) {
        const char *layer = each->name + start + strspn(each->name + start, " 0123456789");
        for (const track *other = each; *layer && (other = draft_next_track(work, other));)
            if (!other->side && names_equal(layer, other->name + start + strspn(other->name + start, " 0123456789")))
                return true;
    }
    return false;
}

/* In "Verse 1 Drums" and "Verse 2 Drums", the shared word belongs with the number. */
static void give_back_section(const draft *work, char *prefix) {
    char *word = prefix + strlen(prefix);
    while (word > prefix && !is_separator(word[-1])) word--;
    if (vocabulary_section_rank(word) < 0 || !recurs_after_number(work, strlen(prefix))) return;
    while (word > prefix && is_separator(word[-1])) word--;
    *word = 0;
}

/* "Track 1" and "Vocals Double" are whole names, though their first words are shared. */
static bool drop_title(draft *work) {
    char *prefix = common_prefix(work);
    give_back_section(work, prefix);
    const size_t size = strlen(prefix);
    bool leaves_words = false;
    DRAFT_EACH_TRACK (each, work) leaves_words |= has_letters(each->name + size);
    if (!has_letters(prefix) || !leaves_words || vocabulary_is_instrument(prefix)) {
        free(prefix);
        return false;
    }
    DRAFT_EACH_TRACK (each, work) keep_from(each, size);
    /* Separators put a number before the name of the file that they were given. */
    const size_t digits = strspn(prefix, "0123456789");
    const char *title = digits && prefix[digits] == '_' ? prefix + digits + 1 : prefix;
    if (vocabulary_section_rank(title) < 0 && !vocabulary_is_plain_folder(title) && !names_equal(title, work->title)) {
        free(work->title);
        work->title = text_format("%s", title);
        if (!work->wishes.title) draft_guess(work, "the title is %s, which every file's name starts with", title);
    }
    free(prefix);
    return true;
}

static void drop_folder_name(track *each) {
    const int size = (int)strlen(each->folder);
    if (starts_with_words(each->name, each->folder, size) && has_letters(each->name + size)) keep_from(each, size);
}

static void drop_number(track *each) {
    const size_t digits = strspn(each->name, "0123456789");
    const bool is_machine = digits == MAX_TRACK_NUMBER_DIGITS && *each->name > '1';
    if (digits && digits <= MAX_TRACK_NUMBER_DIGITS && !is_machine && is_separator(each->name[digits]) &&
        has_letters(each->name + digits))
        keep_from(each, digits);
}

/* Tracks that have come to share a name go back to their files' names. */
static void keep_apart(draft *work) {
    DRAFT_EACH_TRACK (each, work) {
        char *shared = text_format("%s", each->name);
        for (track *other = each; (other = draft_next_track(work, other));) {
            if (!names_equal(other->name, shared) || !names_equal(other->folder, each->folder) ||
                (each->side && other->side && each->side != other->side))
                continue;
            rename_track(other, text_format("%s", other->bare_name));
            rename_track(each, text_format("%s", each->bare_name));
        }
        free(shared);
    }
}

static int compare_tracks(const void *a, const void *b, void *is_numbered) {
    const track *first = a, *second = b;
    int order = first->left_out - second->left_out;
    if (order || first->left_out) return order;
    if (!*(const bool *)is_numbered) order = (int)vocabulary_family(first->name) - (int)vocabulary_family(second->name);
    if (!order) order = names_compare(first->sort_name, second->sort_name);
    if (!order) order = strcmp(first->sort_name, second->sort_name);
    return order ? order : strcmp(first->file, second->file);
}

void draft_name_tracks(draft *work) {
    if (!draft_next_track(work, NULL)) return;
    DRAFT_EACH_TRACK (each, work) {
        each->name = text_format("%s", each->bare_name);
        drop_tempo(each);
    }
    if (work->wishes.pairs != WISH_NO) join_pairs(work);
    const bool had_title = drop_title(work);
    name_sections_split(work);
    bool is_numbered = false;
    DRAFT_EACH_TRACK (each, work) {
        drop_folder_name(each);
        each->sort_name = text_format("%s", each->name);
        is_numbered |= isdigit((unsigned char)*each->name) != 0;
        if (had_title) drop_number(each);
    }
    keep_apart(work);
    qsort_r(work->tracks, work->track_count, sizeof *work->tracks, compare_tracks, &is_numbered);
}
