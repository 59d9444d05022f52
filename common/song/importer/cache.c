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

#define CACHE_NAME "songs"
#define SOURCE_FILE "source"
#define NOTES_FILE "notes.json"

enum {
    IMPORTER_REVISION = 3, /* raise it when the same files would be packed differently */
};

struct cache_entry {
    char *folder;
    char *source;
    int lock; /* the folder, with a shared flock() on it */
};

/* NULL if it cannot be read. */
static char *read_text(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    blob content = {0};
    files_read(path, SONG_MAX_MANIFEST_BYTES, &content, &(failure){0});
    free(path);
    return content.bytes;
}

static hash key_of(const draft *work, const listing *found, const char *source) {
    blob text = {0};
    FILE *stream = memory_checked(open_memstream(&text.bytes, &text.size));
    fprintf(stream, "%s %d\n%s\n%s\n", TUTTI_VERSION, IMPORTER_REVISION, source, work->wrappings);
    json_dumpf(work->wishes.root, stream, JSON_SORT_KEYS);
    json_dumpf(work->skipped, stream, 0);
    char *manifest = found->packed_folder ? read_text(found->packed_folder, SONG_FILE) : NULL;
    if (manifest) fputs(manifest, stream);
    free(manifest);
    for (const listed_file *file = found->files; file && file < found->files + found->count; file++) {
        struct stat info;
        if (stat(file->path, &info) != 0) continue;
        /* The time of change too, because copying and unzipping can keep the time of modification. */
        fprintf(stream, "\n%s %lld %lld.%ld %lld.%ld", file->file, (long long)info.st_size,
                (long long)info.st_mtim.tv_sec, info.st_mtim.tv_nsec, (long long)info.st_ctim.tv_sec,
                info.st_ctim.tv_nsec);
    }
    fclose(stream);
    const hash key = hash_of(text.bytes, text.size);
    free(text.bytes);
    return key;
}

static int open_folder(const char *path) { return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC); }

/* Another program may prune the folder between its making and its locking, hence the loop. */
static bool lock_folder(cache_entry *entry, failure *why) {
    for (;;) {
        if (!files_make_folder(entry->folder, why)) return FAIL(why, "%s; set XDG_CACHE_HOME", why->text);
        entry->lock = open_folder(entry->folder);
        if (entry->lock < 0 && errno == ENOENT) continue;
        if (entry->lock < 0) return FAIL(why, "%s: %s", entry->folder, strerror(errno));
        flock(entry->lock, LOCK_SH); /* where a file system has no locks, nothing is pruned either */
        if (files_is_still_at(entry->lock, entry->folder)) return true;
        close(entry->lock);
        entry->lock = -1;
    }
}

/* Takes over `source`. */
static cache_entry *open_entry(hash key, char *source, failure *why) {
    char *root = files_cache_folder(CACHE_NAME);
    cache_entry *entry = memory_new(1, sizeof *entry);
    *entry = (cache_entry){text_format("%s/%s", root, key.text), source, -1};
    free(root);
    if (lock_folder(entry, why)) return entry;
    cache_close(entry);
    return NULL;
}

cache_entry *cache_open(const draft *work, const listing *found, failure *why) {
    char *source = realpath(work->path, NULL);
    if (!source) source = text_format("%s", work->path);
    return open_entry(key_of(work, found, source), source, why);
}

cache_entry *cache_open_scratch(failure *why) { return open_entry(hash_random(), NULL, why); }

const char *cache_folder(const cache_entry *entry) { return entry->folder; }

static bool write_text(const cache_entry *entry, const char *name, const char *text, failure *why) {
    char *path = text_format("%s/%s", entry->folder, name);
    const bool ok = files_write(path, text, strlen(text), FILES_CACHE, why);
    free(path);
    return ok;
}

bool cache_write_notes(const cache_entry *entry, const json_t *notes, failure *why) {
    char *text = memory_checked(json_dumps(notes, 0));
    const bool ok = write_text(entry, NOTES_FILE, text, why) && write_text(entry, SOURCE_FILE, entry->source, why);
    free(text);
    return ok;
}

json_t *cache_read_notes(const cache_entry *entry) {
    char *text = read_text(entry->folder, NOTES_FILE);
    json_t *notes = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    return notes;
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

cache_entry *cache_open_earlier(const char *path) {
    char *root = files_cache_folder(CACHE_NAME), *wanted = realpath(path, NULL);
    DIR *entries = wanted ? opendir(root) : NULL;
    hash key, latest = {""};
    struct timespec latest_time = {0};
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        if (!hash_parse(entry->d_name, &key)) continue;
        char *folder = text_format("%s/%s", root, key.text), *manifest = text_format("%s/" SONG_FILE, folder);
        char *source = read_text(folder, SOURCE_FILE);
        struct stat info;
        if (source && strcmp(source, wanted) == 0 && stat(manifest, &info) == 0 &&
            !is_before(info.st_mtim, latest_time)) {
            latest = key;
            latest_time = info.st_mtim;
        }
        free(source);
        free(manifest);
        free(folder);
    }
    if (entries) closedir(entries);
    free(root);
    if (*latest.text) return open_entry(latest, wanted, &(failure){0});
    free(wanted);
    return NULL;
}

static void prune_folder(const char *folder, const cache_entry *current, const json_t *spared) {
    const int lock = open_folder(folder);
    if (lock < 0) return;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0 && files_is_still_at(lock, folder)) {
        char *source = read_text(folder, SOURCE_FILE);
        if (!source || (access(source, F_OK) != 0 && !json_object_get(spared, source)) ||
            (current && strcmp(source, current->source) == 0))
            files_remove_tree(folder);
        free(source);
    }
    close(lock);
}

void cache_prune(const cache_entry *current, const json_t *spared) {
    char *root = files_cache_folder(CACHE_NAME);
    DIR *entries = opendir(root);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        hash key;
        if (!hash_parse(entry->d_name, &key)) continue;
        char *folder = text_format("%s/%s", root, key.text);
        prune_folder(folder, current, spared);
        free(folder);
    }
    if (entries) closedir(entries);
    free(root);
}

void cache_close(cache_entry *entry) {
    if (!entry) return;
    if (entry->lock >= 0) close(entry->lock);
    free(entry->folder);
    free(entry->source);
    free(entry);
}
