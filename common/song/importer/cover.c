#include "song/importer/cover.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/text.h"

bool cover_has_name(const char *name) {
    return fnmatch("@(cover|folder|front).@(jpg|jpeg|png)", name, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

const char *cover_type(blob picture) {
    if (picture.size < 8) return NULL;
    return memcmp(picture.bytes, "\xff\xd8\xff", 3) == 0        ? "image/jpeg"
           : memcmp(picture.bytes, "\x89PNG\r\n\x1a\n", 8) == 0 ? "image/png"
                                                                : NULL;
}

blob cover_read(const char *path) {
    blob picture = {0};
    struct stat info;
    if (lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
        files_read(path, (size_t)COVER_MAX_MB << 20, &picture, &(failure){0}) && cover_type(picture))
        return picture;
    free(picture.bytes);
    return (blob){0};
}

bool cover_copy(const char *path, const char *folder, failure *why) {
    char *target = text_format("%s/" COVER_FILE, folder);
    const blob picture = path ? cover_read(path) : (blob){0}, before = cover_read(target);
    if (!picture.bytes && before.bytes) unlink(target);
    const bool ok = !picture.bytes || files_write(target, picture.bytes, picture.size, FILES_CACHE, why);
    free(picture.bytes);
    free(before.bytes);
    free(target);
    return ok;
}
