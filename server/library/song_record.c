#include "server/library/song_record.h"

#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "server/library/song_store.h"
#include "json/fields.h"

enum { MAX_UNDO_STEPS = 10 };

/* What undoing brings back. */
static const char *const STEP_KEYS[] = {"edits",  "tracks", "has_old_layout", "upload", "name",
                                        "source", "member", "whole",          NULL};

static void copy_keys(json_t *to, const json_t *from, const char *const keys[]) {
    for (; *keys; keys++) {
        json_object_del(to, *keys);
        json_object_set_new(to, *keys, json_deep_copy(json_object_get(from, *keys)));
    }
}

static bool have_same(const json_t *a, const json_t *b, const char *key) {
    return json_equal(json_object_get(a, key), json_object_get(b, key)) ||
           (!json_object_get(a, key) && !json_object_get(b, key));
}

library_source song_record_copy(const library_source *source) {
    return (library_source){source->key, text_format("%s", source->path), json_deep_copy(source->record)};
}

/* The first step has the upload that was last accepted, and outlasts the others. */
void song_record_remember(json_t *record, bool new_upload_follows) {
    if (!json_object_get(record, "history")) json_object_set_new(record, "history", json_array());
    json_t *history = json_object_get(record, "history"), *step = json_object();
    copy_keys(step, record, STEP_KEYS);
    json_array_append_new(history, step);
    for (size_t i = json_array_size(history) - 1; new_upload_follows && i > 0; i--)
        if (!have_same(json_array_get(history, i), step, "upload") &&
            !have_same(json_array_get(history, i), json_array_get(history, 0), "upload"))
            json_array_remove(history, i);
    if (json_array_size(history) > MAX_UNDO_STEPS)
        json_array_remove(history, !have_same(json_array_get(history, 0), json_array_get(history, 1), "upload"));
}

library_source song_record_with_edits(const library_entry *entry, const json_t *edits) {
    library_source next = song_record_copy(&entry->source);
    const json_t *before = json_object_get(entry->source.record, "edits");
    /* These change which tracks there are to speak of. */
    const bool same_tracks = json_object_size(edits) && have_same(before, edits, "split_names") &&
                             have_same(before, edits, "split_folders") && have_same(before, edits, "pairs");
    if (!json_equal(before, edits)) song_record_remember(next.record, false);
    json_object_set_new(next.record, "edits", json_deep_copy(edits));
    json_object_del(next.record, "tracks");
    if (same_tracks) copy_keys(next.record, entry->imported.notes, (const char *const[]){"tracks", NULL});
    if (!json_object_get(edits, "layers")) json_object_del(next.record, "has_old_layout");
    return next;
}

static const json_t *last_step(const json_t *record) {
    const json_t *history = json_object_get(record, "history");
    return json_array_get(history, json_array_size(history) - 1);
}

const char *song_record_last_change(const json_t *record) {
    return !last_step(record) ? NULL : have_same(last_step(record), record, "upload") ? "edit" : "upload";
}

library_source song_record_undone(const library_source *source) {
    library_source next = song_record_copy(source);
    json_t *history = json_object_get(next.record, "history");
    copy_keys(next.record, last_step(source->record), STEP_KEYS);
    json_array_remove(history, json_array_size(history) - 1);
    if (!library_is_upload(&next)) return next;
    free(next.path);
    next.path = song_store_upload_path(fields_text(next.record, "upload"), fields_text(next.record, "source"));
    return next;
}

bool song_record_has_earlier_upload(const json_t *record) {
    const json_t *first = json_array_get(json_object_get(record, "history"), 0);
    return first && !have_same(first, record, "upload");
}

library_source song_record_accepted(const library_source *source) {
    library_source next = song_record_copy(source);
    while (song_record_has_earlier_upload(next.record)) json_array_remove(json_object_get(next.record, "history"), 0);
    return next;
}

void song_record_list_uploads(const json_t *record, json_t *ids) {
    const json_t *history = json_object_get(record, "history");
    for (size_t i = 0; i <= json_array_size(history); i++) {
        const char *id = fields_text(i ? json_array_get(history, i - 1) : record, "upload");
        if (*id) json_object_set_new(ids, id, json_null());
    }
}

static const char *const PLACE_KEYS[] = {"upload", "name", "source", "added", "arrived", "from", NULL};

library_source song_record_of_member(const library_source *whole, const char *member) {
    char *text = text_format("%s/%s", whole->key.text, member);
    library_source own = {hash_of(text, strlen(text)), text_format("%s", whole->path), NULL};
    free(text);
    own.record = song_store_copy_record(&own.key);
    copy_keys(own.record, whole->record, PLACE_KEYS);
    json_object_update_new(
        own.record, json_pack("{ss ss sb}", "member", member, "whole", whole->key.text, "layout_is_settled", true));
    return own;
}

library_source song_record_of_whole(const library_source *member) {
    library_source whole = {member->key, text_format("%s", member->path), NULL};
    hash_parse(fields_text(member->record, "whole"), &whole.key);
    whole.record = song_store_copy_record(&whole.key);
    copy_keys(whole.record, member->record, PLACE_KEYS);
    json_object_set(json_object_get(whole.record, "edits"), "songs", json_false());
    return whole;
}

void song_record_take_import(json_t *record, const imported_song *imported) {
    const json_t *kept = json_object_get(imported->notes, "kept_edits");
    if (kept)
        json_object_update_new(record, json_pack("{so sb}", "edits", json_deep_copy(kept), "has_old_layout", true));
    if (json_object_size(json_object_get(record, "edits")) && imported->layout)
        copy_keys(record, imported->notes, (const char *const[]){"tracks", NULL});
    json_object_set(record, "layout_is_settled", json_true());
}
