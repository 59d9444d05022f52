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

/* Each half may have a track number of its own, unless song.json lists the layers by such names. */
static int number_size(const draft *work, const char *name) {
    const size_t digits = strspn(name, "0123456789");
    const bool is_listed = json_object_get(work->wishes.typed, "layers");
    return !is_listed && is_separator(name[digits]) && digits <= MAX_TRACK_NUMBER_DIGITS ? (int)digits : 0;
}

static bool are_halves(const draft *work, const char *a, int a_size, const char *b, int b_size) {
    int same = 0;
    while (same < a_size && a[same] == b[same]) same++;
    while (same && isdigit((unsigned char)a[same - 1])) same--;
    const int a_from = same + number_size(work, a + same), b_from = same + number_size(work, b + same);
    if (a_size == b_size && strncasecmp(a, b, a_size) == 0) return true;
    return a_from > same && a_from < a_size && a_size - a_from == b_size - b_from &&
           labs(strtol(a + same, NULL, 10) - strtol(b + same, NULL, 10)) == 1 &&
           strncasecmp(a + a_from, b + b_from, a_size - a_from) == 0;
}

static track *find_partner(const draft *work, const track *half, track_side side, int size) {
    DRAFT_EACH_TRACK (other, work) {
        int other_size;
        const track_side other_side = other->side ? SIDE_BOTH : side_of(other, &other_size);
        if (other_side && other_side != side && are_halves(work, half->name, size, other->name, other_size) &&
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
        draft_guess(work, "%s and %s are one stereo stem; set \"pairs\" to false if that is wrong", half->file,
                    partner->file);
        half->side = side;
        partner->side = side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
        half->name[size] = 0;
        rename_track(partner, text_format("%s", half->name));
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
static bool drop_title(draft *work, bool names_song) {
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
    if (names_song && vocabulary_section_rank(title) < 0 && !vocabulary_is_plain_folder(title) &&
        !names_equal(title, work->title)) {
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
    if (order || first->left_out) return order ? order : strcmp(first->file, second->file);
    if (!*(const bool *)is_numbered) order = (int)vocabulary_family(first->name) - (int)vocabulary_family(second->name);
    if (!order) order = names_compare(first->sort_name, second->sort_name);
    if (!order) order = strcmp(first->sort_name, second->sort_name);
    return order ? order : strcmp(first->file, second->file);
}

static void put_in_order(draft *work) {
    bool is_numbered = false;
    DRAFT_EACH_TRACK (each, work) is_numbered |= isdigit((unsigned char)*each->sort_name) != 0;
    qsort_r(work->tracks, work->track_count, sizeof *work->tracks, compare_tracks, &is_numbered);
}

/* Of "Hit_(Drums)_model", the title took the opening bracket. */
static void drop_after_bracket(track *each) {
    each->long_name = text_format("%s", each->name);
    const size_t size = strcspn(each->name, "()");
    if (size && each->name[size] == ')') each->name[size] = 0;
}

void draft_name_tracks(draft *work) {
    if (!draft_next_track(work, NULL)) return;
    DRAFT_EACH_TRACK (each, work) {
        each->name = text_format("%s", each->bare_name);
        drop_tempo(each);
    }
    if (work->wishes.pairs != WISH_NO) join_pairs(work);
    const bool had_title = work->has_title_in_names = drop_title(work, true);
    name_sections_split(work);
    DRAFT_EACH_TRACK (each, work) {
        drop_folder_name(each);
        each->sort_name = text_format("%s", each->name);
        if (had_title) drop_number(each);
    }
    name_sections_join_folders(work);
    keep_apart(work);
    DRAFT_EACH_TRACK (each, work) drop_after_bracket(each);
    put_in_order(work);
}

/* The 1 of "Soprano 1" names a part. Dropping it would rename that layer on the day that "Soprano 2" is added. */
static bool is_part_number(const char *ending) {
    return *ending == ' ' && ending[1] != '0' && !ending[1 + strspn(ending + 1, "0123456789")];
}

/* What follows the instrument in every name, such as a key or a separator's model. */
static void drop_common_ending(draft *work) {
    const char *ending = strpbrk(draft_next_track(work, NULL)->name, NAMES_SEPARATORS);
    for (; ending && !is_part_number(ending); ending = strpbrk(ending + 1, NAMES_SEPARATORS)) {
        const int size = (int)strlen(ending);
        int count = 0, sharing = 0, instruments = 0;
        DRAFT_EACH_TRACK (each, work) {
            const int before = (int)strlen(each->name) - size;
            count++;
            if (before < 1 || strcasecmp(each->name + before, ending) != 0) continue;
            char *start = names_trim(each->name, before);
            sharing++;
            instruments += vocabulary_is_instrument(start);
            free(start);
        }
        if (count < 2 || sharing < count || 2 * instruments <= count || vocabulary_family(ending) != FAMILY_OTHER)
            continue;
        DRAFT_EACH_TRACK (each, work) rename_track(each, names_trim(each->name, (int)strlen(each->name) - size));
        return;
    }
}

void draft_shorten_names(draft *work) {
    if (!draft_next_track(work, NULL)) return;
    bool all_named = true, all_padded = true, has_pair = false;
    DRAFT_EACH_TRACK (each, work) {
        all_named &= *each->name != 0;
        has_pair |= each->side != SIDE_BOTH;
        all_padded &= strspn(each->name, "0123456789") == 2 && each->name[2] == '_';
    }
    const bool had_title = all_named && !work->has_title_in_names && drop_title(work, true);
    DRAFT_EACH_TRACK (each, work) {
        if (had_title) {
            free(each->sort_name);
            each->sort_name = text_format("%s", each->name);
        }
        /* A pair had a number for each half, so the numbers no longer count the layers. */
        if (had_title || (all_padded && has_pair)) drop_number(each);
        if (!*each->name) rename_track(each, text_format("%s", each->bare_name));
    }
    drop_common_ending(work);
    keep_apart(work);
    DRAFT_EACH_TRACK (each, work)
        if (each->known_name) rename_track(each, text_format("%s", each->known_name));
    put_in_order(work);
}
