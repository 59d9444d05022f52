#include "song/song_paths.h"

#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <uv.h>

#include "os/text.h"
#include "song/song.h"

char *song_paths_bundled(void) {
    char program[PATH_MAX] = "";
    uv_exepath(program, &(size_t){sizeof program});
    return text_format("%s/" INSTALLED_STEMS, dirname(program));
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && fnmatch("*." SONG_FILE, entry->d_name, 0) != 0;
}

bool song_paths_in_library(const char *folder, void (*visit)(const char *path, void *context), void *context) {
    struct dirent **found = NULL;
    const int count = scandir(folder, &found, is_visible, versionsort);
    if (count < 0) return false;
    for (int i = 0; i < count; i++) {
        char *path = text_format("%s/%s", folder, found[i]->d_name);
        visit(path, context);
        free(path);
        free(found[i]);
    }
    free(found);
    return true;
}
