#include "song/import.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "song/importer/child.h"
#include "song/importer/old_layout.h"
#include "song/importer/packed_folder.h"
#include "json/fields.h"

static bool uses_child;

/* Takes over the notes, which may be NULL. */
static void set_notes(imported_song *imported, json_t *notes) {
    imported->notes = notes ? notes : json_pack("{s[] s[]}", "guesses", "skipped");
    imported->guesses = json_incref(json_object_get(imported->notes, "guesses"));
    imported->skipped = json_incref(json_object_get(imported->notes, "skipped"));
    imported->layout = json_incref(json_object_get(imported->notes, "layout"));
}

/* Of everything besides the files that the result depends on. */
static hash key_of_wishes(const draft *work, const json_t *old_layout) {
    json_t *all = json_pack("[O O? O? O? O? O s]", work->wishes.root, work->wishes.typed, work->edits,
                            work->known_tracks, old_layout, work->skipped, work->wrappings);
    char *text = memory_checked(json_dumps(all, JSON_SORT_KEYS));
    const hash key = hash_of(text, strlen(text));
    free(text);
    json_decref(all);
    return key;
}

/* Its id alone would not tell two songs apart that differ only in their cues. */
static hash key_of_song(const imported_song *imported) {
    return hash_of(imported->song_file.bytes, imported->song_file.size);
}

/* The notes of the entry's latest import, if it had these wishes and is whole. Then it is opened too. */
static json_t *open_cached(imported_song *imported, const hash *wishes) {
    json_t *notes = cache_read_notes(imported->cached);
    imported_song opened = {0};
    /* Another program may have written the manifest since. */
    if (strcmp(fields_text(notes, "wishes"), wishes->text) == 0 &&
        (json_object_get(notes, "songs") ||
         (packed_folder_open(cache_folder(imported->cached), &opened, &(failure){0}) &&
          strcmp(fields_text(notes, "song"), key_of_song(&opened).text) == 0))) {
        opened.cached = imported->cached;
        *imported = opened;
        return notes;
    }
    import_free(&opened);
    json_decref(notes);
    return NULL;
}

/* Takes a text out of the notes. It has no bytes if they lack it. */
static blob take_text(json_t *notes, const char *key) {
    const char *text = json_string_value(json_object_get(notes, key));
    const blob taken = text ? (blob){text_format("%s", text), strlen(text)} : (blob){0};
    json_object_del(notes, key);
    return taken;
}

static json_t *fill_and_open(const fill_order *order, bool reads_audio, const hash *wishes, imported_song *imported,
                             failure *why) {
    json_t *notes = (reads_audio && uses_child ? child_fill : fill_entry)(order, why);
    if (!notes) return NULL;
    const bool is_song = !json_object_get(notes, "songs");
    const bool ok = !is_song || packed_folder_open_with(cache_folder(order->entry), take_text(notes, "manifest"),
                                                        take_text(notes, "cue_manifest"), imported, why);
    json_object_set_new(notes, "wishes", json_string(wishes->text));
    if (ok && is_song) json_object_set_new(notes, "song", json_string(key_of_song(imported).text));
    if (ok && cache_finish(order->entry, notes, is_song ? imported : NULL, why)) return notes;
    json_decref(notes);
    return NULL;
}

static bool open_in_place(const listing *found, imported_song *imported, failure *why) {
    import_free(imported);
    set_notes(imported, NULL);
    return packed_folder_open(found->packed_folder, imported, why);
}

/* An archive is opened only if it is not in the cache, so until then it stands for its files. */
static bool import_source(draft *work, listing *found, const import_options *options, imported_song *imported,
                          failure *why) {
    if (!fill_list(work, found, why)) return false;
    if (found->packed_folder && options->packed == PACKED_IN_PLACE) return open_in_place(found, imported, why);
    const char *source = work->member && found->count ? found->files[0].path : work->path;
    imported->cached = cache_open(source, work->member, &work->listed, why);
    if (!imported->cached) return false;
    const fill_order order = {.path = work->path,
                              .options = *options,
                              .entry = imported->cached,
                              .old_layout =
                                  options->keeps_old_layout ? old_layout_find(work->path, options->old_layers) : NULL};
    const hash wishes = key_of_wishes(work, order.old_layout);
    json_t *notes = open_cached(imported, &wishes);
    if (!notes) notes = fill_and_open(&order, !found->packed_folder, &wishes, imported, why);
    json_decref(order.old_layout);
    if (!notes) return false;
    set_notes(imported, notes);
    json_t *songs = json_object_get(notes, "songs");
    json_array_extend(options->songs, songs);
    return !songs || FAIL_AS(why, IMPORT_SEVERAL_SONGS, "%s: holds %zu separate songs; choose one of its files",
                             work->label, json_array_size(songs));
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
    bool ok = import_source(work, &found, options, imported, why);
    const bool used_cache = imported->cached != NULL;
    if (!ok && options->packed == PACKED_COPIED_IF_POSSIBLE && found.packed_folder &&
        !failure_is(why, "song_damaged") && !failure_is(why, IMPORT_IS_PACKED))
        ok = open_in_place(&found, imported, why);
    if (ok && found.packed_folder && packed_folder_has_unpacked_cues(found.packed_folder))
        json_array_append_new(imported->guesses, json_string("the audio files in " SONG_CUE_FOLDER
                                                             "/ are ignored, because the song is packed; "
                                                             "add them to its original files, and pack it again"));
    listing_free(&found);
    draft_free(work);
    free(tidy);
    if (!ok) import_free(imported);
    if (used_cache) cache_prune(imported->cached, options->spared);
    return ok;
}

bool import_earlier(const char *path, imported_song *imported) {
    *imported = (imported_song){.cached = cache_open_earlier(path)};
    if (!imported->cached || !packed_folder_open(cache_folder(imported->cached), imported, &(failure){0})) {
        import_free(imported);
        return false;
    }
    set_notes(imported, cache_read_notes(imported->cached));
    return true;
}

void import_use_child(int argc, char **argv) {
    uses_child = true;
    child_run_if_asked(argc, argv);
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
    packed_folder_close(imported);
    json_decref(imported->guesses);
    json_decref(imported->skipped);
    json_decref(imported->layout);
    json_decref(imported->notes);
    cache_close(imported->cached);
    *imported = (imported_song){0};
}
