#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <libgen.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/memory.h"
#include "os/text.h"

static bool read_open_file(FILE *file, const char *path, size_t max_size, blob *content, failure *why) {
    struct stat info;
    if (fstat(fileno(file), &info) != 0 || !S_ISREG(info.st_mode)) return FAIL(why, "%s: not a regular file", path);
    const size_t size = (size_t)info.st_size;
    if (size > max_size) return FAIL(why, "%s: larger than the limit of %zu kB", path, max_size / 1024);
    char *bytes = memory_new(size + 1, 1);
    if (fread(bytes, 1, size, file) != size) {
        free(bytes);
        return FAIL(why, "%s: cannot be read to its end", path);
    }
    *content = (blob){bytes, size};
    return true;
}

bool files_read(const char *path, size_t max_size, blob *content, failure *why) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a named pipe would block */
    if (descriptor < 0) return FAIL(why, "%s: %s", path, strerror(errno));
    FILE *file = memory_checked(fdopen(descriptor, "r"));
    const bool ok = read_open_file(file, path, max_size, content, why);
    fclose(file);
    errno = 0;
    return ok;
}

char *files_absolute_path(const char *path) { // NOLINT(misc-no-recursion)
    char *real = realpath(path, NULL);
    if (real || strcmp(path, ".") == 0) return real ? real : text_format("/");
    char *folder = text_format("%s", path), *name = text_format("%s", path),
         *parent = files_absolute_path(dirname(folder));
    real = text_format("%s/%s", strcmp(parent, "/") == 0 ? "" : parent, basename(name));
    free(parent);
    free(name);
    free(folder);
    return real;
}

bool files_make_folder(const char *path, failure *why) {
    char *parent = text_format("%s", path);
    int cause = 0; /* the first, which explains the rest */
    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        if (mkdir(parent, 0777) != 0 && errno != EEXIST && !cause) cause = errno;
    }
    free(parent);
    struct stat info;
    if (mkdir(path, 0777) == 0) return true;
    if (!cause) cause = errno;
    if (stat(path, &info) == 0 && S_ISDIR(info.st_mode)) return true;
    return FAIL(why, "%s: cannot make the folder: %s", path, strerror(cause));
}

static int remove_one(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void files_remove_tree(const char *path) {
    enum { MAX_OPEN_FOLDERS = 8 };
    nftw(path, remove_one, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool files_is_still_at(int descriptor, const char *path) {
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* A file has one draft, which writers take turns at, so killed ones cannot leave more and more of them. */
static int lock_draft(const char *path, files_kind kind) {
    for (;;) {
        const int descriptor =
            open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, kind == FILES_STATE ? 0600 : 0666);
        const int cause = errno;
        if (descriptor < 0 && unlink(path) == 0) continue; /* another user's, or a link */
        errno = cause;
        if (descriptor < 0) return -1;
        flock(descriptor, LOCK_EX);
        if (files_is_still_at(descriptor, path)) return descriptor;
        close(descriptor);
    }
}

static bool fill(int descriptor, const char *bytes, size_t size, files_kind kind) {
    for (ssize_t written; size; bytes += written, size -= (size_t)written)
        if ((written = write(descriptor, bytes, size)) < 0) return false;
    return kind != FILES_STATE || fsync(descriptor) == 0;
}

bool files_append(const char *path, const void *bytes, size_t size, failure *why) {
    const int descriptor = open(path, O_WRONLY | O_APPEND | O_NONBLOCK | O_CLOEXEC);
    const bool ok =
        (descriptor >= 0 && fill(descriptor, bytes, size, FILES_STATE)) || FAIL(why, "%s: %s", path, strerror(errno));
    if (descriptor >= 0) close(descriptor);
    return ok;
}

bool files_remove_draft(int folder, const char *name) {
    if (fnmatch("*.part", name, 0) != 0) return false;
    const int descriptor = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return true;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlinkat(folder, name, 0);
    close(descriptor);
    return true;
}

static void flush_folder(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

bool files_write(const char *path, const void *bytes, size_t size, files_kind kind, failure *why) {
    char *copy = text_format("%s", path), *draft = text_format("%s.new.part", path);
    const char *folder = dirname(copy);
    bool ok = files_make_folder(folder, why);
    const int descriptor = ok ? lock_draft(draft, kind) : -1;
    if (ok && (descriptor < 0 || ftruncate(descriptor, 0) != 0 || !fill(descriptor, bytes, size, kind) ||
               rename(draft, path) != 0)) {
        ok = FAIL(why, "%s: cannot be written: %s", path, strerror(errno));
        if (descriptor >= 0) unlink(draft);
    }
    if (descriptor >= 0) close(descriptor);
    if (ok && kind == FILES_STATE) flush_folder(folder);
    free(draft);
    free(copy);
    return ok;
}

static char *xdg_folder(const char *variable, const char *under_home, const char *name) {
    const char *base = getenv(variable), *home = getenv("HOME");
    if (base && *base == '/') return text_format("%s/tutti/%s", base, name);
    if (!home || !*home) {
        const struct passwd *user = getpwuid(getuid());
        home = user ? user->pw_dir : ".";
    }
    return text_format("%s/%s/tutti/%s", home, under_home, name);
}

char *files_state_folder(const char *name) { return xdg_folder("XDG_STATE_HOME", ".local/state", name); }

char *files_cache_folder(const char *name) { return xdg_folder("XDG_CACHE_HOME", ".cache", name); }

bool files_claim_folder(const char *path) {
    failure ignored; /* whoever writes there will say so */
    files_make_folder(path, &ignored);
    const int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
    close(descriptor);
    return false;
}

int files_wait_for_lock(const char *path) {
    char *copy = text_format("%s", path);
    files_make_folder(dirname(copy), &(failure){0});
    free(copy);
    const int descriptor = open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (descriptor >= 0) flock(descriptor, LOCK_EX);
    return descriptor;
}

void files_flush_disk(const char *folder) {
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    syncfs(descriptor);
    close(descriptor);
}
