#include "song/importer/listing.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/import.h"
#include "song/importer/audio_file.h"

enum { MAX_FILES = 10000 };

/* strverscmp() would read 02 as a fraction and put it before 1. */
int listing_compare(const char *a, const char *b) {
    while (*a && *b) {
        if (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)) {
            char *a_end, *b_end;
            const unsigned long long first = strtoull(a, &a_end, 10), second = strtoull(b, &b_end, 10);
            if (first != second) return first < second ? -1 : 1;
            a = a_end;
            b = b_end;
        } else if (tolower((unsigned char)*a) == tolower((unsigned char)*b)) {
            a++;
            b++;
        } else {
            break;
        }
    }
    return tolower((unsigned char)*a) - tolower((unsigned char)*b);
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    const int order = listing_compare((*a)->d_name, (*b)->d_name);
    return order ? order : strcmp((*a)->d_name, (*b)->d_name);
}

static int is_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static char *without_suffix(const char *name) {
    const char *dot = strrchr(name, '.');
    return text_format("%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}

static void add_file(listing *found, const char *path, const char *file, const char *folder) {
    char *name = draft_printable(basename(path));
    found->files = memory_resize(found->files, found->count + 1, sizeof *found->files);
    found->files[found->count++] = (listed_file){.path = text_format("%s", path),
                                                 .file_offset = (int)(file - path),
                                                 .folder = draft_printable(folder),
                                                 .name = name,
                                                 .bare_name = without_suffix(name)};
}

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static bool is_hidden(const char *name) { return *name == '.' || strcmp(name, "__MACOSX") == 0; }

/* The part of a path that follows the song's folder. */
static const char *within_song(const draft *work, const char *path) { return path + strlen(work->path) + 1; }

static bool check_regular(const char *path, failure *why) {
    struct stat info;
    if (stat(path, &info) != 0) return FAIL(why, "%s: %s", path, strerror(errno));
    return S_ISREG(info.st_mode) || FAIL(why, "%s: not a regular file", path);
}

static bool take_file(draft *work, listing *found, const char *path, const char *folder, failure *why) {
    const char *name = basename(path), *file = within_song(work, path);
    if (is_hidden(name))
        draft_skip(work, file, "hidden");
    else if (is_folder(path))
        draft_skip(work, file, "a folder inside an arrangement");
    else if (!audio_file_has_suffix(name))
        draft_skip(work, file, "not " IMPORT_FILE_KINDS);
    else if (check_regular(path, why))
        add_file(found, path, file, folder);
    else
        return false;
    return found->count + json_array_size(work->skipped) <= MAX_FILES ||
           FAIL(why, "%s: holds more than %d files; point at the folder of one song", work->path, MAX_FILES);
}

typedef bool visitor(draft *work, listing *found, const char *path, const char *folder, failure *why);

static bool visit_children(draft *work, listing *found, const char *path, const char *folder, visitor *visit,
                           failure *why) {
    struct dirent **entries;
    const int count = scandir(path, &entries, is_child, compare_entries);
    if (count < 0) return FAIL(why, "%s: %s", path, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char *child = text_format("%s/%s", path, entries[i]->d_name);
        ok = ok && visit(work, found, child, folder, why);
        free(child);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

/* A drive's lost+found is closed to all but root. */
static bool may_be_arrangement(const char *path) {
    return !is_hidden(basename(path)) && strcmp(basename(path), "lost+found") != 0 && is_folder(path);
}

static bool take_top_file(draft *work, listing *found, const char *path, const char *folder, failure *why) {
    return may_be_arrangement(path) || strcmp(basename(path), SONG_FILE) == 0 ||
           take_file(work, found, path, folder, why);
}

static bool take_sub_folder(draft *work, listing *found, const char *path, const char *folder, failure *why) {
    (void)folder;
    if (!may_be_arrangement(path)) return true;
    const int count_before = found->count;
    if (!visit_children(work, found, path, basename(path), take_file, why)) return false;
    if (found->count == count_before) draft_skip(work, within_song(work, path), "a folder with no audio files");
    return true;
}

bool listing_read(draft *work, listing *found, failure *why) {
    if (!is_folder(work->path)) {
        if (!check_regular(work->path, why)) return false;
        add_file(found, work->path, basename(work->path), LISTING_TOP);
        found->title = text_format("%s", found->files[0].bare_name);
        return true;
    }
    char *real_path = realpath(work->path, NULL);
    found->title = draft_printable(real_path && *basename(real_path) ? basename(real_path) : "song");
    free(real_path);
    return visit_children(work, found, work->path, LISTING_TOP, take_top_file, why) &&
           visit_children(work, found, work->path, LISTING_TOP, take_sub_folder, why) &&
           (found->count || FAIL(why, "%s: no " IMPORT_FILE_KINDS " files in it or in its sub-folders", work->path));
}

void listing_free(listing *found) {
    for (int i = 0; i < found->count; i++) {
        free(found->files[i].path);
        free(found->files[i].folder);
        free(found->files[i].name);
        free(found->files[i].bare_name);
    }
    free(found->files);
    free(found->title);
}
