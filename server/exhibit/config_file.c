#include "server/exhibit/config_file.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/files.h"
#include "os/log.h"
#include "os/text.h"
#include "server/exhibit/config_history.h"
#include "server/exhibit/wall_time.h"
#include "server/library/sources.h"

static const char EMPTY[] = "{\"version\": 1}\n";

static char *path, *good_path;
static bool may_be_absent;
static void (*on_changed)(void);
static config *current;
static hash file_hash, good_hash; /* of the file when it was last in force, and of the copy */
static bool good_is_empty;
static struct stat seen;
static int seen_library;
static failure error, unsaved;
static hash last_edit;

static const song *song_at(int index) { return index < library_count() ? library_at(index)->packed : NULL; }

const config_songs LIBRARY_SONGS = {library_find_latest, song_at};

const config *config_file_current(void) { return current; }

const char *config_file_path(void) { return path; }

const failure *config_file_error(void) { return *error.text ? &error : NULL; }

const char *config_file_unsaved(void) { return *unsaved.text ? unsaved.text : NULL; }

static void put_in_force(config *latest) {
    config *old = current;
    current = latest;
    wall_time_configure(latest->time_zone, latest->trust);
    if (old) on_changed();
    config_free(old);
}

static bool is_empty(const char *text, size_t size) {
    json_t *root = json_text_load_file(text, size, CONFIG_VERSION, &(failure){0});
    json_object_del(root, "version");
    const bool empty = root && !json_object_size(root);
    json_decref(root);
    return empty;
}

static void note_good(const char *text, size_t size) {
    file_hash = hash_of(text, size);
    error.text[0] = unsaved.text[0] = 0;
    good_is_empty = is_empty(text, size);
    if (hash_equal(&file_hash, &good_hash) || (good_is_empty && !*good_hash.text)) return;
    failure ignored; /* the state's own failure to save is logged */
    if (files_write(good_path, text, size, FILES_STATE, &ignored)) good_hash = file_hash;
}

/* Whether anything that could change the outcome of reading it has changed since the last look. */
static bool look(void) {
    const struct stat before = seen;
    const bool may_be_mended = *error.text && seen_library != library_revision();
    seen_library = library_revision();
    if (stat(path, &seen) != 0) seen = (struct stat){0};
    return may_be_mended || before.st_ino != seen.st_ino || before.st_size != seen.st_size ||
           before.st_ctim.tv_sec != seen.st_ctim.tv_sec || before.st_ctim.tv_nsec != seen.st_ctim.tv_nsec;
}

static bool read_file(failure *why) {
    blob text;
    if (!files_read(path, CONFIG_MAX_BYTES, &text, why)) {
        if (errno != ENOENT || !may_be_absent) return false;
        if (!good_is_empty) return FAIL(why, "%s has gone; to have no exhibit, write {\"version\": 1} in it", path);
        text = (blob){text_format("%s", EMPTY), strlen(EMPTY)};
    }
    const bool same = hash_matches(&file_hash, text.bytes, text.size);
    /* At a start, its songs may be on a drive that is late. */
    const bool is_new = !hash_matches(&good_hash, text.bytes, text.size);
    const config_checks checks = {.songs = is_new && (current || !sources_may_be_late()) ? &LIBRARY_SONGS : NULL,
                                  .hooks = is_new,
                                  .doubts = is_new};
    config *latest = same ? NULL : config_parse(text.bytes, text.size, checks, why);
    if (same) error.text[0] = 0;
    if (latest) {
        note_good(text.bytes, text.size);
        if (current) log_line("applied the changes in %s", path);
        put_in_force(latest);
    }
    free(text.bytes);
    return same || latest || FAIL_AS(why, why->code, "%s: %s", path, why->text);
}

static void note_error(const failure *why) {
    if (strcmp(error.text, why->text) != 0) log_line("the last good config stays in force: %s", why->text);
    error = *why;
}

void config_file_watch(void) {
    failure why;
    if (look() && !read_file(&why)) note_error(&why);
}

void config_file_reload(void) {
    failure why;
    json_t *unsaved_root = *unsaved.text ? json_incref(current->root) : NULL;
    if (unsaved_root) file_hash = (hash){""};
    look();
    if (!read_file(&why)) note_error(&why);
    last_edit = unsaved_root && !*unsaved.text ? config_history_add(unsaved_root, current->root) : (hash){""};
    json_decref(unsaved_root);
}

const char *config_file_last_edit(void) { return *last_edit.text ? last_edit.text : NULL; }

void config_file_close(void) {
    config_free(current);
    current = NULL;
    error.text[0] = unsaved.text[0] = 0;
    free(path);
    free(good_path);
    config_history_free();
}

json_t *config_file_draft(failure *why) {
    config_file_watch();
    if (!*error.text) return json_deep_copy(current->root);
    failure_set_as(why, "config_invalid", "mend the config file first, or restore one: %s", error.text);
    return NULL;
}

static void write_file(const char *text) {
    const struct stat before = seen;
    const bool had_failed = *unsaved.text;
    if (!files_write(path, text, strlen(text), FILES_STATE, &unsaved)) {
        if (!had_failed) log_line("changes to the config last only until the server stops: %s", unsaved.text);
        return;
    }
    if (before.st_ino && (chmod(path, before.st_mode & 0777) != 0 || chown(path, before.st_uid, before.st_gid) != 0))
        log_line("%s now belongs to the server's user", path);
    note_good(text, strlen(text));
    look();
}

/* Version 1 of the state folder named the copy after the config's path, which may have changed since. */
static void migrate_good_copy(const char *state_folder) {
    char *own = text_format("%s/exhibit-good-%.8s.json", state_folder, hash_of(path, strlen(path)).text);
    char *any = text_format("%s/exhibit-good-????????.json", state_folder);
    glob_t found = {0};
    if (access(good_path, F_OK) != 0 && rename(own, good_path) != 0 && (!may_be_absent || access(path, F_OK) == 0) &&
        glob(any, 0, NULL, &found) == 0 && found.gl_pathc == 1)
        rename(found.gl_pathv[0], good_path);
    globfree(&found);
    free(own);
    free(any);
}

bool config_file_open(const char *chosen, const char *state_folder, void (*changed)(void), failure *why) {
    may_be_absent = !chosen;
    on_changed = changed;
    path = chosen ? realpath(chosen, NULL) : NULL; /* so that writing does not replace a link */
    if (!path) path = chosen ? text_format("%s", chosen) : text_format("%s/exhibit.json", state_folder);
    good_path = text_format(chosen ? "%s/exhibit-good.json" : "%s/exhibit.json.good", state_folder);
    migrate_good_copy(state_folder);
    blob good = {0}, text = {0};
    failure unused;
    config *last_good = files_read(good_path, CONFIG_MAX_BYTES, &good, &unused)
                            ? config_parse(good.bytes, good.size, (config_checks){0}, &unused)
                            : NULL;
    file_hash = good_hash = (hash){""};
    if (good.bytes) good_hash = hash_of(good.bytes, good.size);
    good_is_empty = !last_good || is_empty(good.bytes, good.size);
    look();
    if (chosen && !good_is_empty && files_read(path, CONFIG_MAX_BYTES, &text, &unused) &&
        is_empty(text.bytes, text.size)) {
        log_line("%s is empty, as on a new machine, so the state folder's copy of the config is restored", path);
        write_file(good.bytes);
    } else if (!read_file(why) && last_good) {
        note_error(why);
    }
    if (current || !last_good)
        config_free(last_good);
    else
        put_in_force(last_good);
    free(good.bytes);
    free(text.bytes);
    return current;
}

bool config_file_edit(json_t *draft, failure *why) {
    json_object_set_new(draft, "version", json_integer(CONFIG_VERSION));
    char *text = config_print(draft);
    json_decref(draft);
    config *latest = NULL;
    if (strlen(text) > CONFIG_MAX_BYTES)
        failure_set(why, "the config would be over the limit of %d kB", CONFIG_MAX_BYTES / 1024);
    else
        latest = config_parse(text, strlen(text), (config_checks){.omits_line = true}, why);
    if (latest) {
        last_edit = config_history_add(current->root, latest->root);
        write_file(text);
        put_in_force(latest);
    }
    free(text);
    return latest;
}

bool config_file_undo(const char *edit, failure *why) {
    json_t *draft = config_file_draft(why), *reverted = draft ? config_history_revert(edit, draft, why) : NULL;
    json_decref(draft);
    return reverted && config_file_edit(reverted, why);
}

static bool keep_copy(failure *why) {
    blob text;
    if (!files_read(path, CONFIG_MAX_BYTES, &text, why)) return errno == ENOENT;
    char *copy_path = text_format("%s.before-restore", path);
    const bool ok = files_write(copy_path, text.bytes, text.size, FILES_STATE, why) || access(path, W_OK) != 0;
    free(copy_path);
    free(text.bytes);
    return ok;
}

/* Any program's settings may be {}, and would wipe the plan. */
static bool check_is_config(const json_t *root, failure *why) {
    return json_object_get(root, "version") || json_object_get(root, "sessions") ||
           FAIL(why, "it has neither \"version\" nor \"sessions\"; to have no exhibit, restore {\"version\": 1}");
}

bool config_file_restore(const char *text, size_t size, json_t *ignored, failure *why) {
    static const char *const DISK_ONLY[] = {"hooks", "volume_ceiling"};
    config *given = config_parse(text, size, (config_checks){.songs = &LIBRARY_SONGS, .doubts = true}, why);
    json_t *draft = given ? json_incref(given->root) : NULL;
    config_free(given);
    config_file_watch();
    if (!draft || !check_is_config(draft, why) || !keep_copy(why)) {
        json_decref(draft);
        return false;
    }
    for (size_t i = 0; i < sizeof DISK_ONLY / sizeof *DISK_ONLY; i++) {
        json_t *kept = json_object_get(current->root, DISK_ONLY[i]), *asked = json_object_get(draft, DISK_ONLY[i]);
        const bool same_number = json_is_number(asked) && json_number_value(asked) == current->volume_ceiling;
        if (asked && !same_number && !json_equal(asked, kept))
            json_array_append_new(ignored, json_string(DISK_ONLY[i]));
        if (kept)
            json_object_set(draft, DISK_ONLY[i], kept);
        else
            json_object_del(draft, DISK_ONLY[i]);
    }
    return config_file_edit(draft, why);
}
