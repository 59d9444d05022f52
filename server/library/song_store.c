#include "server/library/song_store.h"

#include <dirent.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

#include "os/log.h"
#include "os/memory.h"
#include "os/state_file.h"
#include "os/text.h"
#include "server/library/song_record.h"
#include "json/fields.h"
#include "json/json_text.h"
#include "json/saved.h"

enum { RECORD_VERSION = 1, MAX_RECORD_BYTES = 32 << 20 };

static char folder[PATH_MAX];
static json_t *records, *old_layers;
static double latest_arrival;
static bool has_lost_records; /* any of which might name an upload */

static char *record_path(const char *key) { return text_format("%s/songs/%s.json", folder, key); }

char *song_store_upload_path(const char *id, const char *within) {
    return text_format("%s/uploads/%s/%s", folder, id, within);
}

/* The names in a sub-folder that are a hash and then `suffix`, without the suffix, as the keys of an object. */
static json_t *list_hashes(const char *name, const char *suffix) {
    char *path = text_format("%s/%s", folder, name);
    json_t *found = json_object();
    DIR *entries = opendir(path);
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        if (strspn(entry->d_name, "0123456789abcdef") == HASH_DIGITS &&
            strcmp(entry->d_name + HASH_DIGITS, suffix) == 0)
            json_object_setn_new(found, entry->d_name, HASH_DIGITS, json_null());
    if (entries) closedir(entries);
    free(path);
    return found;
}

static bool read_record(blob content, void *key, failure *why) {
    json_t *record = json_text_parse(content.bytes, content.size, why);
    const bool ok = record && saved_check_version(record, RECORD_VERSION, why) &&
                    (json_is_object(json_object_get(record, "edits")) || FAIL(why, "it has no \"edits\""));
    if (ok) json_object_set(records, key, record);
    if (ok) latest_arrival = fmax(latest_arrival, fields_number_or_0(record, "arrived"));
    json_decref(record);
    return ok;
}

/* This is before the saved state is migrated, which leaves out the faders that were never moved. */
static void read_old_layers(void) {
    char *path = text_format("%s/state.json", folder);
    json_t *state = json_load_file(path, 0, NULL);
    const json_t *sessions = fields_number_or_0(state, "version") == 1 ? json_object_get(state, "sessions") : NULL;
    old_layers = json_object();
    for (size_t i = 0; i < json_array_size(sessions); i++) {
        const json_t *session = json_array_get(sessions, i), *mix = json_object_get(session, "mix");
        json_t *names = json_array();
        for (size_t k = 0; k < json_array_size(mix); k++)
            json_array_append_new(names, json_string(fields_text(json_array_get(mix, k), "layer")));
        json_object_set_new(old_layers, fields_text(session, "song"), names);
    }
    json_decref(state);
    free(path);
}

json_t *song_store_old_layers(const hash *key) { return json_object_get(old_layers, key->text); }

void song_store_open(const char *state_folder) {
    snprintf(folder, sizeof folder, "%s", state_folder);
    read_old_layers();
    records = list_hashes("songs", ".json");
    for (void *pair = json_object_iter(records); pair; pair = json_object_iter_next(records, pair)) {
        char *key = (char *)json_object_iter_key(pair), *path = record_path(key);
        failure why;
        if (!state_file_read(path, MAX_RECORD_BYTES, read_record, key, &why)) log_line("skipped: %s", why.text);
        has_lost_records |= json_is_null(json_object_iter_value(pair));
        free(path);
    }
    json_t *damaged = list_hashes("songs", ".json.damaged");
    json_object_update_existing(damaged, records);
    for (void *pair = json_object_iter(damaged); pair; pair = json_object_iter_next(damaged, pair))
        has_lost_records |= json_is_null(json_object_iter_value(pair));
    json_decref(damaged);
}

void song_store_close(void) {
    json_decref(records);
    json_decref(old_layers);
}

json_t *song_store_records(void) { return records; }

json_t *song_store_copy_record(const hash *key) {
    const json_t *record = json_object_get(records, key->text);
    return json_is_object(record) ? json_deep_copy(record) : json_pack("{si s{}}", "version", RECORD_VERSION, "edits");
}

void song_store_note_arrival(json_t *record) { json_object_set_new(record, "arrived", json_real(++latest_arrival)); }

bool song_store_write(const hash *key, const json_t *record, failure *why) {
    char *path = record_path(key->text), *text = memory_checked(json_dumps(record, JSON_INDENT(2)));
    const bool ok = state_file_write(path, text, strlen(text), why);
    free(text);
    free(path);
    return ok;
}

bool song_store_forget(const hash *key, failure *why) {
    char *path = record_path(key->text);
    const bool ok = state_file_remove(path, why);
    free(path);
    return ok;
}

void song_store_remove_upload(const char *id) {
    char *path = song_store_upload_path(id, "");
    if (hash_parse(id, &(hash){0})) files_remove_tree(path);
    free(path);
}

void song_store_keep_unnamed(json_t *ids) {
    json_t *named = json_object();
    for (void *pair = json_object_iter(records); pair; pair = json_object_iter_next(records, pair))
        song_record_list_uploads(json_object_iter_value(pair), named);
    for (void *pair = json_object_iter(named); pair; pair = json_object_iter_next(named, pair))
        json_object_del(ids, json_object_iter_key(pair));
    json_decref(named);
}

void song_store_remove_strays(void) {
    json_t *strays = list_hashes("uploads", "");
    song_store_keep_unnamed(strays);
    for (void *pair = json_object_iter(strays); pair && !has_lost_records; pair = json_object_iter_next(strays, pair))
        song_store_remove_upload(json_object_iter_key(pair));
    json_decref(strays);
}

double song_store_free_bytes(void) {
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

void song_store_flush(void) { files_flush_disk(folder); }

/* Takes over `start`. A path in a message ends at the colon before the cause. */
static void hide_path(failure *why, char *start, const char *words) {
    const char *found = strstr(why->text, start);
    if (found) {
        const char *rest = found + strlen(start);
        log_line("%s", why->text);
        failure_set_as(why, why->code, "%.*s%s%s", (int)(found - why->text), why->text, words,
                       rest + strcspn(rest, ":"));
    }
    free(start);
}

void song_store_hide_paths(failure *why) {
    hide_path(why, files_cache_folder(""), "the server's cache");
    hide_path(why, text_format("%s/songs", folder), "the server's state folder");
    hide_path(why, text_format("%s/uploads", folder), "the server's state folder");
}
