#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "os/confinement.h"
#include "os/text.h"
#include "song/importer/child.h"

enum {
    NICENESS = 5, /* its workers step back further */
    /* Threads' stacks count, though they are mostly untouched. */
    BASE_MB = 2048,
    MB_PER_CORE = 64,
};

/* Each file by itself too, since it may be a link to somewhere else. */
static void allow_song(const confinement *rules, const fill_order *order) {
    draft *work = draft_new(order->path, &order->options);
    listing found = {0};
    confinement_allow(rules, order->path, CONFINEMENT_READ);
    fill_list(work, &found, &(failure){0});
    if (work->song_file_path) confinement_allow(rules, work->song_file_path, CONFINEMENT_READ);
    for (int i = 0; i < found.count; i++) {
        confinement_allow(rules, found.files[i].path, CONFINEMENT_READ);
        if (strcmp(found.files[i].path, order->path) != 0)
            confinement_allow(rules, dirname(found.files[i].path), CONFINEMENT_READ);
    }
    listing_free(&found);
    draft_free(work);
}

static void allow_ffmpeg(const confinement *rules) {
    const char *search = getenv("PATH");
    char *folders = text_format("%s", search ? search : ""), *rest = folders;
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        for (const char *const *name = (const char *const[]){"ffmpeg", "ffprobe", NULL}; *name; name++) {
            char *path = text_format("%s/%s", folder, *name);
            confinement_allow(rules, path, CONFINEMENT_RUN);
            free(path);
        }
    }
    free(folders);
}

bool child_limit(const fill_order *order, failure *why) {
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    const confinement rules = confinement_begin();
    allow_ffmpeg(&rules);
    allow_song(&rules, order);
    confinement_allow(&rules, cache_folder(order->entry), CONFINEMENT_WRITE);
    confinement_allow(&rules, order->scratch, CONFINEMENT_WRITE);
    return confinement_enter(&rules, BASE_MB + MB_PER_CORE * sysconf(_SC_NPROCESSORS_ONLN), why) ||
           FAIL(why, "the import's sandbox cannot be set up: %s", why->text);
}
