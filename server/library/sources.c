#include "server/library/sources.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/fingerprint.h"
#include "os/text.h"
#include "server/library/room_songs.h"
#include "server/library/song_store.h"
#include "song/song_paths.h"
#include "json/fields.h"

static char **given_paths;
static int given_count;
static const char *given_folder;
static hash first_key;

void sources_choose(char **paths, int count, const char *folder) {
    given_paths = paths;
    given_count = count;
    given_folder = folder;
}

static void add(json_t *survey, const char *path, const char *from) {
    char *real = files_absolute_path(path);
    if (!json_object_get(survey, real))
        json_object_set_new_nocheck(survey, real,
                                    json_pack("{so ss ss}", "given", json_string_nocheck(path), "from", from,
                                              "fingerprint", fingerprint_of(path, IMPORT_MAX_FILES).text));
    free(real);
}

static void add_from_library(const char *path, void *survey) { add(survey, path, "library"); }

static void add_bundled(json_t *survey) {
    char *bundled = song_paths_bundled();
    add(survey, bundled, "bundle");
    free(bundled);
}

json_t *sources_survey(bool with_bundle) {
    json_t *survey = json_object();
    if (with_bundle && !given_count) add_bundled(survey);
    for (int i = 0; i < given_count; i++) add(survey, given_paths[i], "command line");
    if (given_folder) song_paths_in_library(given_folder, add_from_library, survey);
    return survey;
}

hash sources_stamp(void) {
    hash stamp = {""};
    for (int i = 0; i <= given_count; i++) {
        const char *path = i < given_count ? given_paths[i] : given_folder;
        struct stat info;
        if (!path || stat(path, &info) != 0) continue;
        char *text = text_format("%s %llu %llu %lld.%ld", stamp.text, (unsigned long long)info.st_dev,
                                 (unsigned long long)info.st_ino, (long long)info.st_ctim.tv_sec, info.st_ctim.tv_nsec);
        stamp = hash_of(text, strlen(text));
        free(text);
    }
    return stamp;
}

static bool is_from(const json_t *object, const char *place) { return strcmp(fields_text(object, "from"), place) == 0; }

/* Why a record is taken for that of a surveyed song. The first two add up. */
enum { SAME_NAME = 1, SAME_FILES = 2, SAME_PATH = 4 };

/* Tutti 0.1.0 stored no path, but made the key from it. */
static int likeness(const json_t *survey, const char *real_path, const char *key, const json_t *record) {
    const json_t *found = json_object_get(survey, real_path);
    const char *path = fields_text(record, "path"), *name = strrchr(path, '/');
    if (!json_is_object(record) || json_object_get(record, "upload")) return 0;
    if (*path ? strcmp(path, real_path) == 0 : strcmp(key, hash_of(real_path, strlen(real_path)).text) == 0)
        return SAME_PATH;
    if (json_object_get(survey, path) || (*path && is_from(record, "bundle") != is_from(found, "bundle"))) return 0;
    const bool has_name = name && strcmp(name, strrchr(real_path, '/')) == 0;
    if (json_equal(json_object_get(record, "fingerprint"), json_object_get(found, "fingerprint")))
        return SAME_FILES + has_name * SAME_NAME;
    return has_name && !is_from(found, "command line") && is_from(record, fields_text(found, "from"));
}

/* Of two copies of a song that was moved, the one that kept the name has the better claim. */
static bool has_better_claim(const json_t *survey, const char *key, const json_t *record) {
    for (void *pair = json_object_iter((json_t *)survey); pair; pair = json_object_iter_next((json_t *)survey, pair))
        if (likeness(survey, json_object_iter_key(pair), key, record) > SAME_FILES) return true;
    return false;
}

library_source sources_identify(const json_t *survey, const char *real_path) {
    json_t *found = json_object_get(survey, real_path), *records = song_store_records();
    library_source source = {hash_of(real_path, strlen(real_path)), text_format("%s", fields_text(found, "given")),
                             NULL};
    if (json_object_get(records, source.key.text)) source.key = hash_random();
    int best = 0;
    for (void *pair = json_object_iter(records); pair; pair = json_object_iter_next(records, pair)) {
        const char *key = json_object_iter_key(pair);
        const int score = likeness(survey, real_path, key, json_object_iter_value(pair));
        if (score == SAME_FILES && has_better_claim(survey, key, json_object_iter_value(pair))) continue;
        if (score > best && hash_parse(key, &source.key)) best = score;
    }
    source.record = song_store_copy_record(&source.key);
    if (!json_equal(json_object_get(source.record, "fingerprint"), json_object_get(found, "fingerprint")))
        song_store_note_arrival(source.record);
    json_object_update(source.record, found);
    json_object_del(source.record, "given");
    json_object_set_new(source.record, "path", json_string(real_path)); /* none if it is not UTF-8 */
    if (given_count && strcmp(source.path, given_paths[0]) == 0) first_key = source.key;
    return source;
}

const char *sources_first_key(void) { return first_key.text; }

const song *sources_first_song(void) {
    return given_count ? library_find_latest_version(&first_key) : library_count() ? library_at(0)->packed : NULL;
}

const char *sources_missing_path(void) {
    for (int i = 0; i < given_count; i++)
        if (access(given_paths[i], F_OK) != 0) return given_paths[i];
    return given_folder && access(given_folder, F_OK) != 0 ? given_folder : NULL;
}

bool sources_may_be_late(void) {
    bool has_songs = !given_folder;
    json_t *records = song_store_records();
    hash key;
    for (void *pair = json_object_iter(records); pair && !has_songs; pair = json_object_iter_next(records, pair))
        has_songs = is_from(json_object_iter_value(pair), "library") && hash_parse(json_object_iter_key(pair), &key) &&
                    library_find_latest_version(&key);
    return !has_songs || sources_missing_path();
}

bool sources_may_bring(const hash *key) {
    const json_t *record = json_object_get(song_store_records(), key->text);
    if (room_songs_find_key(key)) return false;
    if (json_object_get(record, "upload")) return true;
    if (is_from(record, "command line")) return given_count && sources_missing_path();
    return given_folder && !is_from(record, "bundle");
}

import_options sources_options(const library_source *source) {
    json_t *records = song_store_records(), *spared = sources_may_be_late() ? json_object() : NULL;
    for (void *pair = json_object_iter(records); spared && pair; pair = json_object_iter_next(records, pair))
        json_object_set_new(spared, fields_text(json_object_iter_value(pair), "path"), json_true());
    return (import_options){.edits = json_object_get(source->record, "edits"),
                            .label = json_string_value(json_object_get(source->record, "name")),
                            .packed = library_is_upload(source)           ? PACKED_COPIED
                                      : is_from(source->record, "bundle") ? PACKED_IN_PLACE
                                                                          : PACKED_COPIED_IF_POSSIBLE,
                            .spared = spared};
}
