#include "server/library.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "net/wire.h"
#include "os/memory.h"
#include "server/exhibit/programme.h"
#include "server/server_clock.h"

/* Long enough for a speaker on a poor link to learn of the new timeline. */
static const double UNLISTED_GRACE_S = 60;

static library_entry **entries; /* the listed ones, and then the others */
static int song_count, entry_count, revision;

int library_revision(void) { return revision; }

int library_count(void) { return song_count; }

const imported_song *library_at(int index) { return &entries[index]->imported; }

static int index_of_id(const hash *id, int end) {
    for (int i = 0; i < end; i++)
        if (hash_equal(&entries[i]->imported.packed->id, id)) return i;
    return -1;
}

const imported_song *library_find(const hash *id) {
    const int index = index_of_id(id, entry_count);
    return index < 0 ? NULL : library_at(index);
}

library_entry *library_find_entry(const hash *id) {
    const int index = index_of_id(id, song_count);
    return index < 0 ? NULL : entries[index];
}

const hash *library_key_of(const song *packed) { return &entries[index_of_id(&packed->id, entry_count)]->source.key; }

static int index_of_key(const hash *key) {
    for (int i = 0; i < song_count; i++)
        if (hash_equal(&entries[i]->source.key, key)) return i;
    return -1;
}

library_entry *library_find_key(const hash *key) {
    const int index = index_of_key(key);
    return index < 0 ? NULL : entries[index];
}

const song *library_find_song(const hash *id) {
    const imported_song *found = library_find(id);
    return found ? found->packed : NULL;
}

static bool is_called(const song *packed, const char *title_or_id) {
    return strcmp(packed->id.text, title_or_id) == 0 || strcasecmp(packed->title, title_or_id) == 0;
}

const song *library_find_latest(const char *title_or_id, failure *why) {
    for (int i = song_count - 1; i >= 0; i--)
        if (is_called(library_at(i)->packed, title_or_id)) return library_at(i)->packed;
    failure_set(why, "no song is called \"%s\"", title_or_id);
    return NULL;
}

const song *library_find_by_name(const char *title_or_id, failure *why) {
    const song *found = library_find_latest(title_or_id, why);
    for (int i = 0; found && library_at(i)->packed != found; i++) {
        if (!is_called(library_at(i)->packed, title_or_id)) continue;
        failure_set(why, "several songs are called \"%s\"; give the id", title_or_id);
        return NULL;
    }
    return found;
}

void library_free_source(library_source *source) {
    free(source->path);
    json_decref(source->record);
}

import_options library_options(const library_source *source) {
    return (import_options){.edits = json_object_get(source->record, "edits"),
                            .label = json_string_value(json_object_get(source->record, "name")),
                            .copies_packed = *fields_text(source->record, "upload")};
}

/* Returns where it was. */
static int take_out(const library_entry *entry) {
    int index = 0;
    while (entries[index] != entry) index++;
    memmove(&entries[index], &entries[index + 1], (--entry_count - index) * sizeof(library_entry *));
    song_count -= index < song_count;
    return index;
}

static void insert(library_entry *entry, int index) {
    entries = memory_resize(entries, entry_count + 1, sizeof(library_entry *));
    memmove(&entries[index + 1], &entries[index], (entry_count++ - index) * sizeof(library_entry *));
    entries[index] = entry;
    revision++;
}

static void free_entry(library_entry *entry) {
    take_out(entry);
    revision++;
    import_free(&entry->imported);
    library_free_source(&entry->source);
    free(entry);
}

static int unlist(library_entry *entry) {
    const int index = take_out(entry);
    insert(entry, entry_count);
    entry->unlisted_s = server_clock_s();
    return index;
}

void library_retire(library_entry *entry) { unlist(entry); }

static void swap(json_t **a, json_t **b) {
    json_t *first = *a;
    *a = *b;
    *b = first;
}

/* Timelines tell songs apart by their addresses, so a song that is here already keeps its entry. */
static library_entry *make_entry(imported_song imported) {
    const int same = index_of_id(&imported.packed->id, entry_count);
    library_entry *entry = same < 0 ? memory_new(1, sizeof *entry) : entries[same];
    if (same < 0) {
        entry->imported = imported;
        return entry;
    }
    take_out(entry);
    swap(&entry->imported.guesses, &imported.guesses);
    swap(&entry->imported.skipped, &imported.skipped);
    swap(&entry->imported.layout, &imported.layout);
    import_free(&imported);
    library_free_source(&entry->source);
    return entry;
}

void library_put(library_source source, imported_song imported) {
    const int replaced = index_of_key(&source.key);
    const int index = replaced < 0 ? song_count : unlist(entries[replaced]);
    library_entry *entry = make_entry(imported);
    entry->source = source;
    insert(entry, index);
    song_count++;
}

static bool is_in_use(const library_entry *entry) {
    for (int i = 0; i < session_count(); i++)
        if (programme_uses(session_at(i), &entry->imported.packed->shape)) return true;
    return entry->readers > 0;
}

void library_tick(void) {
    for (int i = entry_count - 1; i >= song_count; i--) {
        if (is_in_use(entries[i])) entries[i]->unlisted_s = server_clock_s();
        if (server_clock_s() - entries[i]->unlisted_s > UNLISTED_GRACE_S) free_entry(entries[i]);
    }
}

void library_free(void) {
    while (entry_count) free_entry(entries[entry_count - 1]);
    free(entries);
    entries = NULL;
}
