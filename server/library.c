#include "server/library.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

#include "net/wire.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/exhibit/programme.h"
#include "server/server_clock.h"
#include "server/songs/kept.h"

/* Long enough for a speaker on a poor link to learn of the new timeline. */
static const double UNLISTED_GRACE_S = 60;

static library_entry **entries; /* the listed ones, and then the others */
static int song_count, entry_count, revision;
static char **given_paths;
static int given_count;
static const char *given_folder;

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

library_entry *library_find_key(const hash *key) {
    for (int i = 0; i < song_count; i++)
        if (hash_equal(&entries[i]->source.key, key)) return entries[i];
    return NULL;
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
                            .copies_packed = *wire_text(source->record, "upload")};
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
    library_entry *replaced = library_find_key(&source.key);
    const int index = replaced ? unlist(replaced) : song_count;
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

bool library_import(const char *path, import_options options, imported_song *imported, failure *why) {
    if (import_song_with(path, &options, imported, why)) return true;
    if (!json_object_size(options.edits)) return false;
    json_t *note = json_sprintf("the edits made in the console are passed over: %s", why->text);
    options.edits = NULL;
    const bool ok = import_song_with(path, &options, imported, why);
    if (ok) json_array_append(imported->guesses, note);
    json_decref(note);
    return ok;
}

static bool add_source(library_source source, failure *why) {
    imported_song imported;
    const bool ok = library_import(source.path, library_options(&source), &imported, why);
    if (ok && !library_find(&imported.packed->id)) {
        import_log_notes(&imported);
        library_put(source, imported);
    } else {
        import_free(&imported);
        library_free_source(&source);
    }
    return ok;
}

library_source library_source_of(const char *path) {
    const hash key = kept_key_of_path(path);
    json_t *record = kept_read(&key);
    return (library_source){key, text_format("%s", path), record ? record : kept_new_record()};
}

static bool add(const char *path, failure *why) { return add_source(library_source_of(path), why); }

static void add_uploads(void) {
    json_t *records = kept_list_uploads();
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_incref(json_array_get(records, i));
        library_source source = {.path = kept_upload_path(wire_text(record, "upload"), wire_text(record, "source")),
                                 .record = record};
        hash_parse(wire_text(record, "key"), &source.key);
        json_object_del(record, "key");
        failure why;
        if (!add_source(source, &why)) log_line("left out of the library: %s", why.text);
    }
    json_decref(records);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && fnmatch("*." SONG_FILE, entry->d_name, 0) != 0;
}

char **library_list_paths(void) {
    struct dirent **found = NULL;
    int count = given_folder ? scandir(given_folder, &found, is_visible, versionsort) : 0;
    if (count < 0) count = 0;
    char **paths = memory_new(given_count + count + 1, sizeof *paths);
    for (int i = 0; i < given_count; i++) paths[i] = text_format("%s", given_paths[i]);
    for (int i = 0; i < count; i++) {
        paths[given_count + i] = text_format("%s/%s", given_folder, found[i]->d_name);
        free(found[i]);
    }
    free(found);
    return paths;
}

static bool add_folder(failure *why) {
    DIR *folder = opendir(given_folder);
    if (!folder) return FAIL(why, "--library %s: %s", given_folder, strerror(errno));
    closedir(folder);
    char **paths = library_list_paths();
    for (int i = 0; paths[i]; i++) {
        if (i >= given_count && !add(paths[i], why)) log_line("left out of the library: %s", why->text);
        free(paths[i]);
    }
    free(paths);
    return true;
}

static bool add_bundled(failure *why) {
    char program[PATH_MAX] = "";
    uv_exepath(program, &(size_t){sizeof program});
    char *path = text_format("%s/" INSTALLED_STEMS, dirname(program));
    const bool ok = add(path, why);
    free(path);
    return ok || FAIL(why, "no song was given, and the bundled one cannot be read: %s", why->text);
}

bool library_load(char **paths, int count, const char *folder, const char *state_folder, failure *why) {
    kept_set_folder(state_folder);
    given_paths = paths;
    given_count = count;
    given_folder = folder;
    for (int i = 0; i < count; i++)
        if (!add(paths[i], why)) return false;
    if ((!count && !add_bundled(why)) || (folder && !add_folder(why))) return false;
    add_uploads();
    return true;
}

void library_free(void) {
    while (entry_count) free_entry(entries[entry_count - 1]);
    free(entries);
    entries = NULL;
}
