#include "song/importer/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/files.h"
#include "os/memory.h"
#include "os/text.h"
#include "song/importer/packed_folder.h"

#define CACHE_NAME "songs"
#define SOURCE_FILE "source"
#define MEMBER_FILE "member"
#define NOTES_FILE "notes.json"

enum {
    IMPORTER_REVISION = 7, /* raise it when the same files would be packed differently */
};

struct cache_entry {
    char *folder;
    char *source, *member; /* the second is empty unless the source holds several songs */
    int lock;              /* the folder, with a shared flock() on it */
};

/* NULL if it cannot be read. */
static char *read_text(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    blob content = {0};
    files_read(path, SONG_MAX_MANIFEST_BYTES, &content, &(failure){0});
    free(path);
    return content.bytes;
}

static int open_folder(const char *path) { return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC); }

static json_t *read_json(const char *folder, const char *name) {
    char *text = read_text(folder, name);
    json_t *read = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    return read;
}

/* Removes the layers that edits have left behind. No other program may have the entry open. */
static void sweep(const char *folder) {
    json_t *notes = read_json(folder, NOTES_FILE), *used = json_object_get(notes, "stored_layers");
    char *path = text_format("%s/" CACHE_LAYER_FOLDER, folder);
    DIR *layers = used ? opendir(path) : NULL;
    bool removed = false;
    for (const struct dirent *entry; layers && (entry = readdir(layers));)
        if (!json_object_get(used, entry->d_name)) removed |= unlinkat(dirfd(layers), entry->d_name, 0) == 0;
    if (layers) closedir(layers);
    imported_song latest = {0};
    if (removed && packed_folder_open(folder, &latest, &(failure){0})) packed_folder_remove_unused(&latest);
    packed_folder_close(&latest);
    free(path);
    json_decref(notes);
}

/* Another program may prune the folder between its making and its locking, hence the loop. */
static bool lock_folder(cache_entry *entry, failure *why) {
    for (;;) {
        if (!files_make_folder(entry->folder, why)) return FAIL(why, "%s; set XDG_CACHE_HOME", why->text);
        entry->lock = open_folder(entry->folder);
        if (entry->lock < 0 && errno == ENOENT) continue;
        if (entry->lock < 0) return FAIL(why, "%s: %s", entry->folder, strerror(errno));
        if (flock(entry->lock, LOCK_EX | LOCK_NB) == 0) sweep(entry->folder);
        flock(entry->lock, LOCK_SH); /* where a file system has no locks, nothing is pruned either */
        if (files_is_still_at(entry->lock, entry->folder)) return true;
        close(entry->lock);
        entry->lock = -1;
    }
}

cache_entry *cache_borrow(const char *folder) {
    cache_entry *entry = memory_new(1, sizeof *entry);
    *entry = (cache_entry){.folder = text_format("%s", folder), .lock = -1};
    return entry;
}

static cache_entry *open_entry(const char *folder, const char *source, const char *member, failure *why) {
    cache_entry *entry = cache_borrow(folder);
    entry->source = text_format("%s", source);
    entry->member = text_format("%s", member);
    if (lock_folder(entry, why)) return entry;
    cache_close(entry);
    return NULL;
}

static cache_entry *open_by_key(hash key, const char *source, const char *member, failure *why) {
    char *root = files_cache_folder(CACHE_NAME), *folder = text_format("%s/%s", root, key.text);
    cache_entry *entry = open_entry(folder, source, member, why);
    free(folder);
    free(root);
    return entry;
}

cache_entry *cache_open(const char *path, const char *member, const hash *listed, failure *why) {
    if (!member) member = "";
    char *real = realpath(path, NULL);
    char *text =
        text_format("%s %d\n%s\n%s\n%s", TUTTI_VERSION, IMPORTER_REVISION, real ? real : path, member, listed->text);
    cache_entry *entry = open_by_key(hash_of(text, strlen(text)), real ? real : path, member, why);
    free(text);
    free(real);
    return entry;
}

cache_entry *cache_open_scratch(failure *why) { return open_by_key(hash_random(), "", "", why); }

const char *cache_folder(const cache_entry *entry) { return entry->folder; }

static bool write_bytes(const cache_entry *entry, const char *name, const char *bytes, size_t size, failure *why) {
    char *path = text_format("%s/%s", entry->folder, name);
    const bool ok = files_write(path, bytes, size, FILES_CACHE, why);
    free(path);
    return ok;
}

static bool write_text(const cache_entry *entry, const char *name, const char *text, failure *why) {
    return write_bytes(entry, name, text, strlen(text), why);
}

bool cache_write_checked(const cache_entry *entry, const char *name, blob content, failure *why) {
    char *bytes = memcpy(memory_new(content.size + HASH_DIGITS, 1), content.bytes, content.size);
    memcpy(bytes + content.size, hash_of(content.bytes, content.size).text, HASH_DIGITS);
    const bool ok = write_bytes(entry, name, bytes, content.size + HASH_DIGITS, why);
    free(bytes);
    return ok;
}

blob cache_read_checked(const cache_entry *entry, const char *name, size_t max_size) {
    char *path = text_format("%s/%s", entry->folder, name);
    blob content = {0};
    const bool ok = files_read(path, max_size, &content, &(failure){0}) && content.size > HASH_DIGITS;
    free(path);
    content.size -= HASH_DIGITS;
    if (ok && strcmp(hash_of(content.bytes, content.size).text, content.bytes + content.size) == 0) return content;
    free(content.bytes);
    return (blob){0};
}

bool cache_finish(const cache_entry *entry, const json_t *notes, const imported_song *imported, failure *why) {
    char *text = memory_checked(json_dumps(notes, 0));
    const bool ok = write_text(entry, NOTES_FILE, text, why) && write_text(entry, MEMBER_FILE, entry->member, why) &&
                    write_text(entry, SOURCE_FILE, entry->source, why) &&
                    (!imported || packed_folder_write_manifests(entry->folder, imported, why));
    free(text);
    return ok;
}

json_t *cache_read_notes(const cache_entry *entry) { return read_json(entry->folder, NOTES_FILE); }

/* What is known of an entry without opening it. */
typedef struct {
    const char *folder;
    char *source; /* NULL if it is unfinished */
    char *member; /* NULL if Tutti 0.1.0 wrote it */
} stored_entry;

static void visit_entries(void (*visit)(const stored_entry *each, void *context), void *context) {
    char *root = files_cache_folder(CACHE_NAME);
    DIR *entries = opendir(root);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        if (!hash_parse(entry->d_name, &(hash){0})) continue;
        char *folder = text_format("%s/%s", root, entry->d_name);
        stored_entry each = {folder, read_text(folder, SOURCE_FILE), NULL};
        each.member = read_text(folder, MEMBER_FILE);
        visit(&each, context);
        free(each.source);
        free(each.member);
        free(folder);
    }
    if (entries) closedir(entries);
    free(root);
}

typedef struct {
    char *source;
    bool only_old;
    char *folder;
    struct timespec time;
} latest_search;

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static void note_if_later(const stored_entry *each, void *context) {
    latest_search *search = context;
    if (!each->source || strcmp(each->source, search->source) != 0 ||
        (each->member && (search->only_old || *each->member)))
        return;
    char *manifest = text_format("%s/" SONG_FILE, each->folder);
    struct stat info;
    if (stat(manifest, &info) == 0 && !is_before(info.st_mtim, search->time)) {
        free(search->folder);
        search->folder = text_format("%s", each->folder);
        search->time = info.st_mtim;
    }
    free(manifest);
}

/* The caller frees both texts, either of which may be NULL. */
static latest_search find_latest(const char *path, bool only_old) {
    latest_search search = {.source = realpath(path, NULL), .only_old = only_old};
    if (search.source) visit_entries(note_if_later, &search);
    return search;
}

cache_entry *cache_open_earlier(const char *path) {
    const latest_search found = find_latest(path, false);
    cache_entry *entry = found.folder ? open_entry(found.folder, found.source, "", &(failure){0}) : NULL;
    free(found.folder);
    free(found.source);
    return entry;
}

json_t *cache_read_old_layout(const char *path) {
    const latest_search found = find_latest(path, true);
    json_t *notes = found.folder ? read_json(found.folder, NOTES_FILE) : NULL;
    json_t *manifest = json_object_get(notes, "layout") ? read_json(found.folder, SONG_FILE) : NULL;
    free(found.folder);
    free(found.source);
    json_object_del(manifest, "packed");
    if (json_object_set_new(notes, "manifest", manifest) == 0) return notes;
    json_decref(notes);
    return NULL;
}

/* `within` is "" for the whole entry. */
static void remove_unless_open(const stored_entry *each, const char *within) {
    const int lock = open_folder(each->folder);
    if (lock < 0) return;
    char *path = text_format("%s/%s", each->folder, within), *source = NULL;
    /* It may have been finished since it was looked at. */
    if (flock(lock, LOCK_EX | LOCK_NB) == 0 && files_is_still_at(lock, each->folder) &&
        (each->source || !(source = read_text(each->folder, SOURCE_FILE))))
        files_remove_tree(path);
    free(source);
    free(path);
    close(lock);
}

typedef struct {
    const cache_entry *current;
    const json_t *spared;
} pruning;

static void prune_entry(const stored_entry *each, void *context) {
    const pruning *job = context;
    const cache_entry *current = job->current;
    const bool is_gone = each->source && access(each->source, F_OK) != 0 && !json_object_get(job->spared, each->source);
    const bool is_replaced = each->source && current && strcmp(each->source, current->source) == 0 &&
                             strcmp(each->member ? each->member : "", current->member) == 0;
    if (!each->source || is_gone || is_replaced)
        remove_unless_open(each, each->source && !each->member ? SONG_SEGMENT_FOLDER : "");
}

void cache_prune(const cache_entry *current, const json_t *spared) {
    visit_entries(prune_entry, &(pruning){current, spared});
}

void cache_close(cache_entry *entry) {
    if (!entry) return;
    if (entry->lock >= 0) close(entry->lock);
    free(entry->folder);
    free(entry->source);
    free(entry->member);
    free(entry);
}
