#include "client/native/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "os/memory.h"
#include "os/monotonic.h"
#include "os/text.h"

#define FOLDER "stems"

enum {
    MEGABYTE = 1000000,
    SPARE_SHARE = 10,              /* a tenth more room is made than is needed, so that it is seldom done */
    WRITES_BETWEEN_SURVEYS = 1000, /* other speakers on this machine write here too */
};

typedef struct {
    time_t used;
    off_t size;
    hash name;
} cached_file;

static int64_t limit_bytes;

static pthread_mutex_t disk_lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t total_bytes;
static int writes_until_survey;
static time_t stamp_base_s; /* added to the uptime; a board with no clock may wake earlier than its files' times */

static pthread_mutex_t protected_lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t *protected_prefixes;
static atomic_size_t protected_count;
static atomic_bool protection_changed;

void cache_set_limit(int megabytes) { limit_bytes = (int64_t)megabytes * MEGABYTE; }

static char *path_of(const hash *name) {
    char *folder = files_cache_folder(FOLDER), *path = text_format("%s/%s", folder, name->text);
    free(folder);
    return path;
}

static int compare_prefixes(const void *a, const void *b) {
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void cache_protect(uint64_t *prefixes, size_t count) {
    qsort(prefixes, count, sizeof *prefixes, compare_prefixes);
    pthread_mutex_lock(&protected_lock);
    free(protected_prefixes);
    protected_prefixes = prefixes;
    protected_count = count;
    protection_changed = true;
    pthread_mutex_unlock(&protected_lock);
}

/* Until the score is known, any file may turn out to be needed. */
static bool is_protected(const hash *name) {
    const uint64_t prefix = hash_prefix(name);
    pthread_mutex_lock(&protected_lock);
    const bool found =
        !protected_count || bsearch(&prefix, protected_prefixes, protected_count, sizeof prefix, compare_prefixes);
    pthread_mutex_unlock(&protected_lock);
    return found;
}

static int oldest_first(const void *a, const void *b) {
    const time_t first = ((const cached_file *)a)->used, second = ((const cached_file *)b)->used;
    return (first > second) - (first < second);
}

static time_t uptime_s(void) { return (time_t)(monotonic_ns() / 1000000000); }

static void stamp_later_than(time_t used) {
    if (stamp_base_s + uptime_s() < used) stamp_base_s = used + 1 - uptime_s();
}

/* Counts what is there, and removes unfinished files and then the least wanted, down to `goal_bytes` if it can. */
static void survey(int64_t goal_bytes) {
    char *path = files_cache_folder(FOLDER);
    DIR *folder = opendir(path);
    free(path);
    total_bytes = 0;
    writes_until_survey = WRITES_BETWEEN_SURVEYS;
    stamp_later_than(time(NULL));
    if (!folder) return;
    cached_file *spare = memory_new(1, sizeof *spare);
    size_t count = 0;
    struct stat info;
    hash name;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (files_remove_draft(dirfd(folder), entry->d_name) || !hash_parse(entry->d_name, &name) ||
            fstatat(dirfd(folder), entry->d_name, &info, 0) != 0)
            continue;
        total_bytes += info.st_size;
        stamp_later_than(info.st_mtime + 1);
        if (is_protected(&name)) continue;
        spare = memory_resize(spare, count + 1, sizeof *spare);
        spare[count++] = (cached_file){info.st_mtime, info.st_size, name};
    }
    qsort(spare, count, sizeof *spare, oldest_first);
    for (size_t i = 0; i < count && total_bytes > goal_bytes; i++)
        if (unlinkat(dirfd(folder), spare[i].name.text, 0) == 0) total_bytes -= spare[i].size;
    free(spare);
    closedir(folder);
}

static void survey_if_due(void) {
    if (atomic_exchange(&protection_changed, false) || !writes_until_survey) survey(limit_bytes);
}

static void stamp(const char *path) {
    const struct timespec now = {.tv_sec = stamp_base_s + uptime_s()};
    utimensat(AT_FDCWD, path, (struct timespec[]){now, now}, 0);
}

bool cache_read(const hash *name, size_t max_size, blob *content) {
    failure unused; /* it is fetched again */
    char *path = path_of(name);
    const bool found = files_read(path, max_size, content, &unused);
    const bool whole = found && hash_matches(name, content->bytes, content->size);
    if (found && !whole) {
        unlink(path);
        free(content->bytes);
        *content = (blob){0};
    }
    free(path);
    return whole;
}

void cache_mark_used(const hash *name) {
    char *path = path_of(name);
    pthread_mutex_lock(&disk_lock);
    survey_if_due();
    stamp(path);
    pthread_mutex_unlock(&disk_lock);
    free(path);
}

static bool write_within_limit(const char *path, const blob *content, failure *why) {
    const int64_t size = (int64_t)content->size;
    survey_if_due();
    if (total_bytes + size > limit_bytes) survey(limit_bytes - limit_bytes / SPARE_SHARE - size);
    /* One file may go over before anything is protected: it is the manifest that tells what is needed. */
    if (total_bytes + (protected_count ? size : 0) > limit_bytes)
        return FAIL(why, "this speaker's layers need more than the --cache-limit of %d MB",
                    (int)(limit_bytes / MEGABYTE));
    if (!files_write(path, content->bytes, content->size, FILES_CACHE, why)) {
        survey(total_bytes - total_bytes / SPARE_SHARE - size); /* the disk may be full before the limit is reached */
        if (!files_write(path, content->bytes, content->size, FILES_CACHE, why)) return false;
    }
    total_bytes += size;
    writes_until_survey--;
    stamp(path);
    return true;
}

bool cache_write(const hash *name, const blob *content, failure *why) {
    char *path = path_of(name);
    pthread_mutex_lock(&disk_lock);
    const bool ok = write_within_limit(path, content, why);
    pthread_mutex_unlock(&disk_lock);
    free(path);
    return ok;
}
