/* The linker sends calls to files_make_folder() here. A file's folder is made before the file is, so a path that
 * climbs out of its place ends the target before anything is written. */
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "tests/fuzz/fuzz.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
bool __real_files_make_folder(const char *path, failure *why);
bool __wrap_files_make_folder(const char *path, failure *why) {
    char *closed = text_format("%s/", path);
    REQUIRE(!strstr(closed, "/../"));
    free(closed);
    return __real_files_make_folder(path, why);
}
// NOLINTEND(bugprone-reserved-identifier)
