#include "server/songs/kept.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "net/wire.h"
#include "os/files.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"

#define RECORD_SUFFIX ".json"

enum { RECORD_VERSION = 1, MAX_RECORD_BYTES = 1 << 20 };

static char folder[PATH_MAX];

void kept_set_folder(const char *state_folder) { snprintf(folder, sizeof folder, "%s", state_folder); }

hash kept_key_of_path(const char *path) {
    char *real = realpath(path, NULL);
    const hash key = hash_of(real ? real : path, strlen(real ? real : path));
    free(real);
    return key;
}

static char *record_path(const hash *key) { return text_format("%s/songs/%s" RECORD_SUFFIX, folder, key->text); }

char *kept_upload_path(const char *id, const char *within) {
    return text_format("%s/uploads/%s/%s", folder, id, within);
}

json_t *kept_new_record(void) { return json_pack("{si s{}}", "version", RECORD_VERSION, "edits"); }

json_t *kept_read(const hash *key) {
    char *path = record_path(key);
    blob content = {0};
    json_t *record = NULL;
    if (files_read(path, MAX_RECORD_BYTES, &content, &(failure){0}))
        record = json_loadb(content.bytes, content.size, 0, NULL);
    if (json_integer_value(json_object_get(record, "version")) != RECORD_VERSION ||
        !json_is_object(json_object_get(record, "edits"))) {
        if (access(path, F_OK) == 0) log_line("%s is damaged or from a newer Tutti, and is passed over", path);
        json_decref(record);
        record = NULL;
    }
    free(content.bytes);
    free(path);
    return record;
}

bool kept_write(const hash *key, const json_t *record, failure *why) {
    char *path = record_path(key), *text = memory_checked(json_dumps(record, JSON_INDENT(2)));
    const bool ok = files_write(path, text, strlen(text), FILES_STATE, why);
    free(text);
    free(path);
    return ok;
}

bool kept_forget(const hash *key, failure *why) {
    char *path = record_path(key);
    const bool ok = unlink(path) == 0 || errno == ENOENT || FAIL(why, "%s: %s", path, strerror(errno));
    free(path);
    return ok;
}

/* The names in a sub-folder that are a hash and then `suffix`, without the suffix. */
static json_t *list_hashes(const char *name, const char *suffix) {
    char *path = text_format("%s/%s", folder, name);
    json_t *found = json_array();
    DIR *entries = opendir(path);
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        if (strspn(entry->d_name, "0123456789abcdef") == HASH_DIGITS &&
            strcmp(entry->d_name + HASH_DIGITS, suffix) == 0)
            json_array_append_new(found, json_stringn(entry->d_name, HASH_DIGITS));
    if (entries) closedir(entries);
    free(path);
    return found;
}

static double added_at(const json_t *record) { return json_number_value(json_object_get(record, "added")); }

/* Counts in `unread` the records that could not be read. */
static json_t *list_uploads(int *unread) {
    json_t *keys = list_hashes("songs", RECORD_SUFFIX), *uploads = json_array();
    for (size_t i = 0; i < json_array_size(keys); i++) {
        hash key;
        hash_parse(json_string_value(json_array_get(keys, i)), &key);
        json_t *record = kept_read(&key);
        *unread += !record;
        if (hash_parse(fields_text(record, "upload"), &(hash){0})) {
            size_t place = 0;
            while (place < json_array_size(uploads) && added_at(json_array_get(uploads, place)) <= added_at(record))
                place++;
            json_object_set_new(record, "key", json_string(key.text));
            json_array_insert(uploads, place, record);
        }
        json_decref(record);
    }
    json_decref(keys);
    return uploads;
}

json_t *kept_list_uploads(void) { return list_uploads(&(int){0}); }

void kept_remove_upload(const char *id) {
    char *path = kept_upload_path(id, "");
    if (hash_parse(id, &(hash){0})) files_remove_tree(path);
    free(path);
}

void kept_remove_strays(void) {
    int unread = 0; /* any of which might name an upload */
    json_t *records = list_uploads(&unread), *ids = list_hashes("uploads", "");
    for (size_t i = 0; !unread && i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        bool is_named = false;
        for (size_t k = 0; k < json_array_size(records); k++)
            is_named |= strcmp(fields_text(json_array_get(records, k), "upload"), id) == 0;
        if (!is_named) kept_remove_upload(id);
    }
    json_decref(ids);
    json_decref(records);
}

double kept_free_bytes(void) {
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

void kept_flush(void) {
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    syncfs(descriptor);
    close(descriptor);
}
