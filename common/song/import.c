#include "song/import.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/log.h"
#include "os/text.h"
#include "song/importer/cache.h"
#include "song/importer/listing.h"
#include "song/importer/manifest.h"
#include "song/importer/packed_folder.h"
#include "song/importer/unarchive.h"

static bool encode_into(draft *work, const listing *found, const char *folder, failure *why) {
    if (!draft_open_tracks(work, found, why)) return false;
    draft_name_tracks(work);
    if (!draft_select(work, why) || !draft_survey(work, why) || !draft_settle_tempo(work, why) ||
        !draft_lay_out(work, why) || !draft_fit(work, why))
        return false;
    log_line("encoding %s; this is done only once", work->packed->title);
    char *segment_folder = text_format("%s/" SONG_SEGMENT_FOLDER, folder);
    const bool encoded = files_make_folder(segment_folder, why) && draft_encode(work, segment_folder, why);
    free(segment_folder);
    return encoded;
}

/* The manifest is written last, and marks the entry as finished. */
static bool fill_entry(draft *work, const listing *found, const cache_entry *entry, failure *why) {
    if (!encode_into(work, found, cache_folder(entry), why)) return false;
    json_t *notes = json_pack("{sO sO so}", "guesses", work->guesses, "skipped", work->skipped, "layout",
                              draft_describe_layout(work));
    const blob manifest = manifest_write(work->packed);
    const bool ok =
        cache_write_notes(entry, notes, why) && packed_folder_write_manifest(cache_folder(entry), manifest, why);
    free(manifest.bytes);
    json_decref(notes);
    return ok;
}

static bool check_no_edits(const draft *work, failure *why) {
    return !json_object_size(work->edits) ||
           FAIL(why, "%s: is packed already; to change it, start from its audio files", work->label);
}

static bool copy_packed(const draft *work, const char *folder, const cache_entry *entry, failure *why) {
    imported_song unpacked = {0};
    json_t *notes = json_pack("{s[] s[]}", "guesses", "skipped");
    const bool ok = check_no_edits(work, why) && packed_folder_open(folder, &unpacked, why) &&
                    cache_write_notes(entry, notes, why) && packed_folder_save(cache_folder(entry), &unpacked, why);
    json_decref(notes);
    import_free(&unpacked);
    return ok;
}

static bool fill_from_folder(draft *work, listing *found, const cache_entry *entry, failure *why) {
    return found->packed_folder ? copy_packed(work, found->packed_folder, entry, why)
                                : fill_entry(work, found, entry, why);
}

static bool fill_from_archive(draft *work, listing *found, const cache_entry *entry, failure *why) {
    const char *scratch = draft_scratch(work, why);
    if (!scratch) return false;
    char *folder = text_format("%s/archive", scratch);
    const bool ok = unarchive(work, folder, why) && listing_read(work, folder, found, why) &&
                    fill_from_folder(work, found, entry, why);
    free(folder);
    return ok;
}

static bool open_cached(imported_song *imported, failure *why) {
    json_t *notes = cache_read_notes(imported->cached);
    const bool ok = notes ? packed_folder_open(cache_folder(imported->cached), imported, why)
                          : FAIL(why, "%s: cannot be read back", cache_folder(imported->cached));
    if (ok) {
        imported->guesses = json_incref(json_object_get(notes, "guesses"));
        imported->skipped = json_incref(json_object_get(notes, "skipped"));
        imported->layout = json_incref(json_object_get(notes, "layout"));
    }
    json_decref(notes);
    return ok;
}

static bool open_in_place(const listing *found, imported_song *imported, failure *why) {
    import_free(imported);
    imported->guesses = json_array();
    imported->skipped = json_array();
    return packed_folder_open(found->packed_folder, imported, why);
}

/* An archive is opened only if it is not in the cache, so until then it stands for its files. */
static bool import_source(draft *work, listing *found, bool copies_packed, imported_song *imported, failure *why) {
    const bool is_archive = unarchive_accepts(work->path);
    if (!listing_read(work, work->path, found, why)) return false;
    if (found->packed_folder && !check_no_edits(work, why)) return false;
    if (found->packed_folder && !copies_packed) return open_in_place(found, imported, why);
    imported->cached = cache_open(work, found, why);
    if (!imported->cached) return false;
    if (open_cached(imported, why)) return true;
    if (is_archive) listing_free(found);
    return (is_archive ? fill_from_archive : fill_from_folder)(work, found, imported->cached, why) &&
           open_cached(imported, why);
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

bool import_song_with(const char *path, const import_options *options, imported_song *imported, failure *why) {
    *imported = (imported_song){0};
    if (access(path, R_OK) != 0) return FAIL(why, "%s: %s", options->label ? options->label : path, strerror(errno));
    char *tidy = tidy_path(path);
    draft *work = draft_new(tidy, options);
    listing found = {0};
    bool ok = import_source(work, &found, options->packed != PACKED_IN_PLACE, imported, why);
    const bool used_cache = imported->cached != NULL;
    if (!ok && options->packed == PACKED_COPIED_IF_POSSIBLE && found.packed_folder && !unarchive_accepts(tidy) &&
        !failure_is(why, "song_damaged") && check_no_edits(work, why))
        ok = open_in_place(&found, imported, why);
    listing_free(&found);
    draft_free(work);
    free(tidy);
    if (!ok) import_free(imported);
    if (used_cache) cache_prune(imported->cached, options->spared);
    return ok;
}

bool import_earlier(const char *path, imported_song *imported) {
    *imported = (imported_song){.cached = cache_open_earlier(path)};
    if (imported->cached && open_cached(imported, &(failure){0})) return true;
    import_free(imported);
    return false;
}

bool import_song(const char *path, imported_song *imported, failure *why) {
    if (!import_song_with(path, &(import_options){0}, imported, why)) return false;
    import_log_notes(imported);
    return true;
}

void import_log_notes(const imported_song *imported) {
    const char *title = imported->packed->title;
    for (size_t i = 0; i < json_array_size(imported->skipped); i++) {
        const json_t *skipped = json_array_get(imported->skipped, i);
        log_line("%s: skipped %s: %s", title, json_string_value(json_object_get(skipped, "file")),
                 json_string_value(json_object_get(skipped, "reason")));
    }
    for (size_t i = 0; i < json_array_size(imported->guesses); i++)
        log_line("%s: guess: %s", title, json_string_value(json_array_get(imported->guesses, i)));
}

void import_free(imported_song *imported) {
    song_free(imported->packed);
    free(imported->manifest.bytes);
    free(imported->segment_folder);
    json_decref(imported->guesses);
    json_decref(imported->skipped);
    json_decref(imported->layout);
    cache_close(imported->cached);
    *imported = (imported_song){0};
}
