/* Edits call tracks by the files and names that they had when the edits were made. This finds those tracks again in a
 * new export, by their files, their sound or, failing both, the words of their names. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/draft.h"
#include "song/importer/names.h"
#include "json/fields.h"

/* What a known track and a present one must have in common. */
enum { SAME_FILE = 1, SAME_SOUND = 2, SAME_FOLDER = 4 };

typedef struct {
    json_t *entry;
    const char *file, *name, *folder;
    hash print;
    bool is_found;
} known_track;

static bool have_in_common(const known_track *known, const track *each, const hash *print, int wanted) {
    return (!(wanted & SAME_FILE) || names_equal(known->file, each->file)) &&
           (!(wanted & SAME_FOLDER) || names_equal(known->folder, each->folder)) &&
           (!(wanted & SAME_SOUND) || sound_fingerprints_match(&known->print, print));
}

static void recognise(const draft *work, track *each, known_track *known) {
    const char *id = fields_text(known->entry, "id");
    known->is_found = each->is_known = true;
    each->was_skipped = json_is_true(json_object_get(known->entry, "skipped"));
    each->id = text_format("%s", *id ? id : each->file);
    if (*known->name && json_object_get(work->edits, "layers")) each->known_name = text_format("%s", known->name);
    if (!*known->folder || !(json_object_get(work->edits, "layers") || json_object_get(work->edits, "arrangements")))
        return;
    free(each->folder);
    each->folder = text_format("%s", known->folder);
}

/* 0 unless the track's file holds the known name and folder. A name that ends later is less likely part of a title. */
static int64_t score_words(const known_track *known, const track *each) {
    const bool is_top = strcmp(known->folder, TRACK_TOP_FOLDER) == 0,
               is_own = !*known->folder || names_equal(known->folder, each->folder);
    if (!*known->name || !(is_own || (is_top ? !strchr(each->file, '/') : names_find_words(each->file, known->folder))))
        return 0;
    const int end = names_find_words(each->bare_name, known->name);
    const bool is_exact = names_equal(known->name, each->name) || names_equal(known->name, each->bare_name);
    if (!end && !is_exact) return 0;
    /* Each clue outranks all that follow it. */
    const size_t clues[] = {is_exact,
                            is_exact ? 0 : 255 - MIN(strlen(each->bare_name) - end, 255),
                            strlen(known->name),
                            !is_top,
                            is_own,
                            strlen(known->folder)};
    int64_t score = 1;
    for (size_t i = 0; i < sizeof clues / sizeof *clues; i++) score = 256 * score + (int64_t)MIN(clues[i], 255);
    return score;
}

/* An entry with no file stands for all the tracks that it suits best, such as both halves of a pair. */
static void recognise_by_words(draft *work, known_track known[], int count) {
    for (int i = 0; i < count; i++) {
        track *best = NULL;
        int64_t highest = 0;
        for (track *each = NULL; *known[i].file && !known[i].is_found && (each = draft_next_track(work, each));) {
            const int64_t score = each->is_known ? 0 : score_words(&known[i], each);
            if (score <= highest) continue;
            highest = score;
            best = each;
        }
        if (best) recognise(work, best, &known[i]);
    }
    DRAFT_EACH_TRACK (each, work) {
        known_track *best = NULL;
        int64_t highest = 0;
        for (int i = 0; !each->is_known && i < count; i++) {
            const int64_t score = *known[i].file ? 0 : score_words(&known[i], each);
            if (score <= highest) continue;
            highest = score;
            best = &known[i];
        }
        if (best) recognise(work, each, best);
    }
}

/* Whether an edit that means another track could be taken to mean this one, as after renumbering. */
static bool is_mistakable(const draft *work, const track *each) {
    DRAFT_EACH_TRACK (other, work) {
        if (other == each || !other->is_known) continue;
        if (names_equal(other->id, each->file)) return true;
        if (other->known_name && names_equal(other->folder, each->folder) &&
            !(each->known_name && names_equal(each->known_name, other->known_name)) &&
            (names_equal(other->known_name, each->name) || names_equal(other->known_name, each->bare_name)))
            return true;
    }
    return false;
}

static void keep_apart(draft *work) {
    DRAFT_EACH_TRACK (each, work) {
        each->is_mistakable = is_mistakable(work, each);
        if (!each->is_mistakable || each->is_known) continue;
        each->id = text_format("%s (%.4s)", each->file, sound_fingerprint(each->sound).text);
        each->known_name = text_format("%s (new)", each->name);
    }
    DRAFT_EACH_TRACK (each, work) {
        track *partner = draft_partner_of(work, each);
        if (partner && each->known_name && partner->known_name && !names_equal(each->known_name, partner->known_name))
            each->side = partner->side = SIDE_BOTH;
    }
}

void draft_recall_tracks(draft *work) {
    static const int passes[] = {SAME_FILE | SAME_SOUND, SAME_SOUND | SAME_FOLDER, SAME_SOUND, SAME_FILE};
    const int count = (int)json_array_size(work->known_tracks);
    if (!count) return;
    known_track *known = memory_new(count, sizeof *known);
    hash *prints = memory_new(work->track_count, sizeof *prints);
    for (int i = 0; i < count; i++) {
        json_t *entry = json_array_get(work->known_tracks, i);
        known[i] = (known_track){.entry = entry,
                                 .file = fields_text(entry, "file"),
                                 .name = fields_text(entry, "name"),
                                 .folder = fields_text(entry, "folder")};
        hash_parse(fields_text(entry, "sound"), &known[i].print);
    }
    DRAFT_EACH_TRACK (each, work) prints[each - work->tracks] = sound_fingerprint(each->sound);
    for (size_t pass = 0; pass < sizeof passes / sizeof *passes; pass++)
        DRAFT_EACH_TRACK (each, work)
            for (int i = 0; !each->is_known && i < count; i++)
                if (!known[i].is_found && have_in_common(&known[i], each, &prints[each - work->tracks], passes[pass]))
                    recognise(work, each, &known[i]);
    recognise_by_words(work, known, count);
    keep_apart(work);
    for (int i = 0; i < count; i++)
        if (!known[i].is_found && *known[i].file) json_array_append(work->absent_tracks, known[i].entry);
    free(prints);
    free(known);
}

json_t *draft_describe_tracks(const draft *work) {
    json_t *list = json_array();
    for (const track *each = work->tracks; each < work->tracks + work->track_count; each++)
        if (each->name)
            json_array_append_new(list,
                                  json_pack("{ss ss ss ss ss sb}", "id", track_id(each), "file", each->file, "name",
                                            each->known_name ? each->known_name : each->name, "folder", each->folder,
                                            "sound", sound_fingerprint(each->sound).text, "skipped", each->left_out));
    json_array_extend(list, work->absent_tracks);
    return list;
}
