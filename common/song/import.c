#include "song/import.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/log.h"
#include "os/text.h"
#include "song/fields.h"
#include "song/importer/cache.h"
#include "song/importer/manifest.h"
#include "song/importer/packed_folder.h"

static bool encode_into_cache(draft *work, const cache_entry *entry, failure *why) {
    if (!draft_survey(work, why) || !draft_fit(work, why)) return false;
    log_line("encoding %s; this is done only once", work->packed->title);
    char *segment_folder = text_format("%s/" SONG_SEGMENT_FOLDER, cache_folder(entry));
    const bool encoded = files_make_folder(segment_folder, why) && draft_encode(work, segment_folder, why);
    free(segment_folder);
    if (!encoded) return false;
    if (work->packed->gain_db < 0)
        draft_guess(work, "the whole song is turned down by %g dB, or its layers would clip", -work->packed->gain_db);
    const blob manifest = manifest_write(work->packed);
    const bool ok = cache_write_notes(entry, work->guesses, why) &&
                    packed_folder_write_manifest(cache_folder(entry), manifest, why);
    free(manifest.bytes);
    return ok;
}

static bool open_cached(imported_song *imported, failure *why) {
    json_decref(imported->guesses);
    imported->guesses = cache_read_guesses(imported->cached);
    if (!imported->guesses) return FAIL(why, "%s: cannot be read back", cache_folder(imported->cached));
    return packed_folder_open(cache_folder(imported->cached), imported, why);
}

static bool import_audio(draft *work, imported_song *imported, failure *why) {
    if (!draft_lay_out(work, why)) return false;
    imported->cached = cache_open(work, why);
    if (!imported->cached) return false;
    if (open_cached(imported, why) || (encode_into_cache(work, imported->cached, why) && open_cached(imported, why))) {
        cache_prune(imported->cached);
        return true;
    }
    cache_close(imported->cached);
    imported->cached = NULL;
    cache_prune(NULL);
    return false;
}

/* Reads song.json, if there is one, into the draft's wishes unless it is a packed one. */
static bool read_song_file(draft *work, bool *is_packed, failure *why) {
    char *path = text_format("%s/" SONG_FILE, work->path);
    blob content = {0};
    bool ok = access(path, F_OK) != 0;
    if (!ok && files_read(path, SONG_MAX_MANIFEST_BYTES, &content, why)) {
        json_t *root = fields_load(content.bytes, content.size, why);
        *is_packed = json_object_get(root, "packed") != NULL;
        ok = (root && (*is_packed || recipe_read(root, &work->wishes, why))) || FAIL(why, "%s: %s", path, why->text);
        json_decref(root);
    }
    free(content.bytes);
    free(path);
    return ok;
}

/* Without the slash that a shell's completion adds, and the folder in place of its song.json. */
static char *tidy_path(const char *path) {
    char *tidy = text_format("%s", path);
    for (size_t size = strlen(tidy); size > 1 && tidy[size - 1] == '/'; size--) tidy[size - 1] = 0;
    const char *slash = strrchr(tidy, '/');
    if (strcmp(slash ? slash + 1 : tidy, SONG_FILE) != 0) return tidy;
    char *folder = text_format("%s", dirname(tidy));
    free(tidy);
    return folder;
}

bool import_song_quietly(const char *path, imported_song *imported, failure *why) {
    *imported = (imported_song){0};
    if (access(path, R_OK) != 0) return FAIL(why, "%s: %s", path, strerror(errno));
    char *tidy = tidy_path(path);
    draft work = {.path = tidy, .skipped = json_array(), .guesses = json_array()};
    imported->skipped = json_incref(work.skipped);
    imported->guesses = json_array();
    bool is_packed = false;
    const bool ok = read_song_file(&work, &is_packed, why) &&
                    (is_packed ? packed_folder_open(tidy, imported, why) : import_audio(&work, imported, why));
    draft_free(&work);
    free(tidy);
    if (!ok) import_free(imported);
    return ok;
}

bool import_song(const char *path, imported_song *imported, failure *why) {
    if (!import_song_quietly(path, imported, why)) return false;
    const char *title = imported->packed->title;
    for (size_t i = 0; i < json_array_size(imported->skipped); i++) {
        const json_t *skipped = json_array_get(imported->skipped, i);
        log_line("%s: skipped %s: %s", title, json_string_value(json_object_get(skipped, "file")),
                 json_string_value(json_object_get(skipped, "reason")));
    }
    for (size_t i = 0; i < json_array_size(imported->guesses); i++)
        log_line("%s: guess: %s", title, json_string_value(json_array_get(imported->guesses, i)));
    return true;
}

void import_free(imported_song *imported) {
    song_free(imported->packed);
    free(imported->manifest.bytes);
    free(imported->segment_folder);
    json_decref(imported->guesses);
    json_decref(imported->skipped);
    cache_close(imported->cached);
    *imported = (imported_song){0};
}
