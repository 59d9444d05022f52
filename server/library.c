#include "server/library.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"

static imported_song **songs;
static int song_count;

int library_count(void) { return song_count; }

const imported_song *library_at(int index) { return songs[index]; }

const imported_song *library_find(const hash *id) {
    for (int i = 0; i < song_count; i++)
        if (hash_equal(&songs[i]->packed->id, id)) return songs[i];
    return NULL;
}

const song *library_find_song(const hash *id) {
    const imported_song *found = library_find(id);
    return found ? found->packed : NULL;
}

const song *library_find_by_name(const char *title_or_id, failure *why) {
    const song *found = NULL;
    for (int i = 0; i < song_count; i++) {
        const song *packed = songs[i]->packed;
        if (strcmp(packed->id.text, title_or_id) != 0 && strcasecmp(packed->title, title_or_id) != 0) continue;
        if (found) {
            failure_set(why, "several songs are called \"%s\"; give the id", title_or_id);
            return NULL;
        }
        found = packed;
    }
    if (!found) failure_set(why, "no song is called \"%s\"", title_or_id);
    return found;
}

static void free_song(imported_song *imported) {
    import_free(imported);
    free(imported);
}

static bool add(const char *path, failure *why) {
    imported_song *imported = memory_new(1, sizeof *imported);
    const bool ok = import_song(path, imported, why);
    if (!ok || library_find(&imported->packed->id)) {
        free_song(imported);
        return ok;
    }
    songs = memory_resize(songs, song_count + 1, sizeof(imported_song *));
    songs[song_count++] = imported;
    return true;
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static bool add_folder(const char *folder, failure *why) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0) return FAIL(why, "--library %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        char *path = text_format("%s/%s", folder, entries[i]->d_name);
        if (!add(path, why)) log_line("left out of the library: %s", why->text);
        free(path);
        free(entries[i]);
    }
    free(entries);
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

bool library_load(char **paths, int count, const char *folder, failure *why) {
    for (int i = 0; i < count; i++)
        if (!add(paths[i], why)) return false;
    return (!folder || add_folder(folder, why)) && (song_count || add_bundled(why));
}

void library_free(void) {
    while (song_count) free_song(songs[--song_count]);
    free(songs);
    songs = NULL;
}
