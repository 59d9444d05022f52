#include "song/importer/unarchive.h"
#include "song/importer/cover.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/listing.h"
#include "song/importer/names.h"

enum { READ_BYTES = 1 << 16, MAX_UTF8_PER_BYTE = 3 };

static const double GB = 1e9;

typedef struct {
    draft *work;
    const char *folder;
    struct archive *reader;
    int entry_count, folder_count;
    double stated_bytes, written_bytes;
    int64_t consumed_bytes; /* of the archive itself */
} unpacking;

bool unarchive_accepts(const char *path) {
    struct stat info;
    return names_has_suffix(path, " zip 7z rar tar tgz gz bz2 xz zst ") && stat(path, &info) == 0 &&
           S_ISREG(info.st_mode);
}

static bool refuse(const unpacking *self, const char *name, failure *why) {
    const char *cause = archive_error_string(self->reader);
    const bool is_locked = archive_format(self->reader) && archive_read_has_encrypted_entries(self->reader) > 0;
    return FAIL(why, "%s%s%s: %s%s", self->work->label, *name ? "/" : "", name,
                is_locked ? "protected by a password; unpack it yourself first" : "damaged, or not an archive: ",
                is_locked || !cause ? "" : cause);
}

static bool check_size(const unpacking *self, double bytes, failure *why) {
    const double allowed = self->work->meter.options.max_unpacked_bytes;
    if (allowed > 0 && bytes > allowed)
        return FAIL(why, "%s: unpacks to more than the %.1f MB that are left for it", self->work->label, allowed / 1e6);
    return bytes <= IMPORT_MAX_GB * GB ||
           FAIL(why, "%s: unpacks to more than the limit of %d GB", self->work->label, IMPORT_MAX_GB);
}

/* Windows writes names in its old code page and does not say so. */
static char *name_in_utf8(const char *name) {
    if (mbstowcs(NULL, name, 0) != (size_t)-1) return text_format("%s", name);
    iconv_t converter = iconv_open("UTF-8", "CP850");
    if ((intptr_t)converter == -1) return text_format("%s", name);
    size_t size = strlen(name), room = MAX_UTF8_PER_BYTE * size;
    char *converted = memory_new(room + 1, 1);
    iconv(converter, &(char *){(char *)name}, &size, &(char *){converted}, &room);
    iconv_close(converter);
    return converted;
}

typedef enum { PATH_PLAIN, PATH_CLUTTER, PATH_OUTSIDE } path_kind;

static path_kind judge_path(const char *name) {
    path_kind kind = *name == '/' ? PATH_OUTSIDE : PATH_PLAIN;
    char *copy = text_format("%s", name), *rest = copy;
    for (const char *step; kind != PATH_OUTSIDE && (step = strsep(&rest, "/"));) {
        if (strcmp(step, "..") == 0)
            kind = PATH_OUTSIDE;
        else if (strcmp(step, ".") != 0 && listing_is_clutter(step))
            kind = PATH_CLUTTER;
    }
    free(copy);
    return kind;
}

static bool is_zero(const char *bytes, size_t size) {
    return !size || (!*bytes && !memcmp(bytes, bytes + 1, size - 1));
}

static bool refuse_write(const unpacking *self, const char *name, failure *why) {
    return FAIL(why, "%s/%s: cannot be unpacked into the cache: %s", self->work->label, name,
                errno == EEXIST ? "the archive has it twice" : strerror(errno));
}

static bool write_all(int descriptor, const char *bytes, size_t size, off_t offset) {
    for (ssize_t step = 0; size; bytes += step, size -= step, offset += step)
        if ((step = pwrite(descriptor, bytes, size, offset)) < 0) return false;
    return true;
}

/* Zeros are left as holes, since stems are often mostly silence. */
static bool copy_data(unpacking *self, const char *name, int descriptor, failure *why) {
    const void *bytes;
    size_t size;
    la_int64_t offset, end = 0;
    int status;
    while ((status = archive_read_data_block(self->reader, &bytes, &size, &offset)) == ARCHIVE_OK) {
        self->written_bytes += (double)(offset + (la_int64_t)size - end);
        end = offset + (la_int64_t)size;
        const int64_t consumed = archive_filter_bytes(self->reader, -1);
        if (!check_size(self, self->written_bytes, why) ||
            !progress_add(&self->work->meter, (double)(consumed - self->consumed_bytes), why))
            return false;
        self->consumed_bytes = consumed;
        if (!is_zero(bytes, size) && !write_all(descriptor, bytes, size, offset)) return refuse_write(self, name, why);
    }
    if (status != ARCHIVE_EOF) return refuse(self, name, why);
    return ftruncate(descriptor, offset > end ? offset : end) == 0 || refuse_write(self, name, why);
}

static bool write_entry(unpacking *self, const char *name, failure *why) {
    char *path = text_format("%s/%s", self->folder, name), *last_slash = strrchr(path, '/');
    *last_slash = 0;
    const bool has_folder = files_make_folder(path, why);
    *last_slash = '/';
    const int descriptor = has_folder ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    char *tidy = names_tidy(last_slash + 1);
    const char *member = self->work->member;
    const bool is_needed = names_equal(tidy, SONG_FILE) || cover_has_name(tidy) ||
                           (member ? strcmp(tidy, basename(member)) == 0 : audio_file_has_suffix(name));
    free(tidy);
    const bool ok =
        descriptor < 0 ? refuse_write(self, name, why) : !is_needed || copy_data(self, name, descriptor, why);
    if (descriptor >= 0) close(descriptor);
    free(path);
    return ok;
}

static bool take_entry(unpacking *self, struct archive_entry *entry, const char *name, bool writes, failure *why) {
    const path_kind kind = judge_path(name);
    if (kind == PATH_OUTSIDE) return FAIL(why, "%s: \"%s\" points outside the archive", self->work->label, name);
    self->folder_count += archive_entry_filetype(entry) == AE_IFDIR;
    if (++self->entry_count - self->folder_count > IMPORT_MAX_FILES || self->folder_count > IMPORT_MAX_FILES)
        return FAIL(why, "%s: holds more than the limit of %d files", self->work->label, IMPORT_MAX_FILES);
    if (!check_size(self, self->stated_bytes += (double)archive_entry_size(entry), why)) return false;
    const bool is_cover = cover_has_name(basename(name));
    if (!writes || (kind == PATH_CLUTTER && !is_cover) || archive_entry_filetype(entry) == AE_IFDIR) return true;
    if (archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry))
        return write_entry(self, name, why);
    draft_skip(self->work, name, "link", "a link, not a file");
    return true;
}

static bool take_entries(unpacking *self, bool writes, failure *why) {
    for (bool ok = true; ok;) {
        struct archive_entry *entry;
        const int status = archive_read_next_header(self->reader, &entry);
        if (status == ARCHIVE_EOF) return true;
        if (status < ARCHIVE_WARN || !archive_entry_pathname(entry)) return refuse(self, "", why);
        char *name = name_in_utf8(archive_entry_pathname(entry));
        for (char *slash = name; (slash = strchr(slash, '\\'));) *slash = '/';
        ok = take_entry(self, entry, name, writes, why);
        free(name);
    }
    return false;
}

/* Only the formats and filters that libarchive reads by itself, with no other program. */
static bool read_archive(unpacking *self, bool writes, failure *why) {
    int (*const supports[])(struct archive *) = {
        archive_read_support_format_zip,   archive_read_support_format_7zip, archive_read_support_format_rar,
        archive_read_support_format_rar5,  archive_read_support_format_tar,  archive_read_support_filter_gzip,
        archive_read_support_filter_bzip2, archive_read_support_filter_xz,   archive_read_support_filter_zstd};
    self->reader = memory_checked(archive_read_new());
    for (size_t i = 0; i < sizeof supports / sizeof *supports; i++) supports[i](self->reader);
    bool ok =
        archive_read_open_filename(self->reader, self->work->path, READ_BYTES) == ARCHIVE_OK || refuse(self, "", why);
    /* Listing a compressed tar costs as much as unpacking it, so its limits are checked on the way. */
    if (ok && (writes || archive_filter_count(self->reader) == 1)) ok = take_entries(self, writes, why);
    archive_read_free(self->reader);
    return ok;
}

static bool check_room(const unpacking *listed, failure *why) {
    struct statvfs disk;
    if (statvfs(listed->folder, &disk) != 0) return true;
    const double free_bytes = (double)disk.f_bavail * (double)disk.f_frsize;
    return listed->stated_bytes <= free_bytes ||
           FAIL(why, "%s: unpacks to %.3g GB, and the cache's disk has %.3g GB free; make room or set XDG_CACHE_HOME",
                listed->work->label, listed->stated_bytes / GB, free_bytes / GB);
}

bool unarchive(draft *work, const char *folder, failure *why) {
    /* libarchive gives names in the thread's locale, and loses those that it cannot hold. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    struct stat info = {0};
    stat(work->path, &info);
    progress_begin(&work->meter, "unpacking", (double)info.st_size);
    unpacking listed = {.work = work, .folder = folder}, written = listed;
    const bool ok = (info.st_size || FAIL(why, "%s: the file is empty", work->label)) &&
                    files_make_folder(folder, why) && read_archive(&listed, false, why) && check_room(&listed, why) &&
                    read_archive(&written, true, why);
    uselocale(before);
    if (utf8) freelocale(utf8);
    return ok;
}
