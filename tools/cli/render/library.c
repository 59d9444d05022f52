#include "tools/cli/render/library.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/log.h"
#include "os/memory.h"
#include "song/song_paths.h"
#include "tools/cli/song_options.h"

static imported_song *songs;
static int song_count;

static void add(imported_song imported) {
    songs = memory_resize(songs, song_count + 1, sizeof *songs);
    songs[song_count++] = imported;
}

static const song *song_at(int index) { return index < song_count ? songs[index].packed : NULL; }

/* Of several with one title, the last. */
static const song *find_called(const char *title_or_id, failure *why) {
    for (int i = song_count - 1; i >= 0; i--) {
        const song *packed = songs[i].packed;
        if (strcmp(packed->id.text, title_or_id) == 0 || strcasecmp(packed->title, title_or_id) == 0) return packed;
    }
    failure_set(why, "no song is called \"%s\"", title_or_id);
    return NULL;
}

const config_songs RENDER_SONGS = {.find = find_called, .at = song_at};

static bool add_bundled(void) {
    char *path = song_paths_bundled();
    const bool ok = song_options_import_all(path, add);
    free(path);
    return ok;
}

static void add_from_folder(const char *path, void *unused) {
    (void)unused;
    song_options_import_all(path, add);
}

bool render_library_open(char **paths, int count, const char *folder) {
    if (!count && !add_bundled()) return false;
    for (int i = 0; i < count; i++)
        if (!song_options_import_all(paths[i], add)) return false;
    if (!folder || song_paths_in_library(folder, add_from_folder, NULL)) return true;
    log_error("--library %s: %s", folder, strerror(errno));
    return false;
}

bool render_library_open_one(const char *path, failure *why) {
    imported_song imported;
    if (!import_song(path, &imported, why)) return false;
    add(imported);
    return true;
}

const imported_song *render_library_find(uint64_t id) {
    const imported_song *found = NULL;
    for (int i = 0; !found && i < song_count; i++) {
        if (songs[i].packed->shape.id == id) found = &songs[i];
        if (songs[i].cues && songs[i].cues->packed->shape.id == id) found = songs[i].cues;
    }
    assert(found);
    return found;
}

void render_library_close(void) {
    while (song_count) import_free(&songs[--song_count]);
    free(songs);
    songs = NULL;
}
