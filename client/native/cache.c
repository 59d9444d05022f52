#include "client/native/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/memory.h"
#include "os/text.h"

#define FOLDER "stems"

/* Fourteen hours of one stereo layer. */
static const off_t LIMIT_BYTES = 1 << 30;

static char *path_of(const hash *name) {
    char *folder = files_cache_folder(FOLDER), *path = text_format("%s/%s", folder, name->text);
    free(folder);
    return path;
}

bool cache_has(const hash *name) {
    char *path = path_of(name);
    const bool found = utimensat(AT_FDCWD, path, NULL, 0) == 0 || access(path, R_OK) == 0; /* marks it as used */
    free(path);
    return found;
}

bool cache_read(const hash *name, size_t max_size, blob *content) {
    failure unused; /* it is fetched again */
    char *path = path_of(name);
    const bool found = files_read(path, max_size, content, &unused);
    free(path);
    if (!found || hash_matches(name, content->bytes, content->size)) return found;
    free(content->bytes);
    *content = (blob){0};
    return false;
}

bool cache_write(const hash *name, const blob *content, failure *why) {
    char *path = path_of(name);
    const bool ok = files_write(path, content->bytes, content->size, FILES_CACHE, why);
    free(path);
    return ok;
}

typedef struct {
    time_t used;
    off_t size;
    char *name;
} cached_file;

static int latest_first(const void *a, const void *b) {
    const time_t first = ((const cached_file *)a)->used, second = ((const cached_file *)b)->used;
    return (first < second) - (first > second);
}

void cache_prune(void) {
    char *path = files_cache_folder(FOLDER);
    DIR *folder = opendir(path);
    free(path);
    if (!folder) return;
    cached_file *files = memory_new(1, sizeof *files);
    size_t count = 0;
    struct stat info;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (fstatat(dirfd(folder), entry->d_name, &info, 0) != 0 || !S_ISREG(info.st_mode)) continue;
        files = memory_resize(files, count + 1, sizeof *files);
        files[count++] = (cached_file){info.st_mtime, info.st_size, text_format("%s", entry->d_name)};
    }
    qsort(files, count, sizeof *files, latest_first);
    off_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if ((total += files[i].size) > LIMIT_BYTES) unlinkat(dirfd(folder), files[i].name, 0);
        free(files[i].name);
    }
    free(files);
    closedir(folder);
}
