/* Finds the songs that the server was given, and imports them. */
#include "server/library.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "net/wire.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/songs/kept.h"
#include "server/songs/rescan.h"

static char **given_paths;
static int given_count;
static const char *given_folder;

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
        library_source source = {.path = kept_upload_path(fields_text(record, "upload"), fields_text(record, "source")),
                                 .record = record};
        hash_parse(fields_text(record, "key"), &source.key);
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

/* A copy that went wrong must not silence an exhibit at its next start. */
static void add_earlier(const char *path, const failure *why) {
    imported_song imported;
    const bool found = import_earlier(path, &imported) && !library_find(&imported.packed->id);
    log_line("%s: %s", found ? "the last good version is used" : "left out of the library", why->text);
    rescan_note_failure(why->text);
    if (found)
        library_put(library_source_of(path), imported);
    else
        import_free(&imported);
}

static bool add_folder(failure *why) {
    DIR *folder = opendir(given_folder);
    if (!folder) return FAIL(why, "--library %s: %s", given_folder, strerror(errno));
    closedir(folder);
    char **paths = library_list_paths();
    for (int i = 0; paths[i]; i++) {
        if (i >= given_count && !add(paths[i], why)) add_earlier(paths[i], why);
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
