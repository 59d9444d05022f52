#include "server/songs/rescan.h"

#include <stdlib.h>

#include "server/songs/api_songs.h"
#include "server/songs/song_job.h"

static char **waiting; /* ends with NULL */
static int next;

void rescan_free(void) {
    for (int i = 0; waiting && waiting[i]; i++) free(waiting[i]);
    free(waiting);
    waiting = NULL;
}

void rescan_start(void) {
    rescan_free();
    waiting = library_list_paths();
    next = 0;
}

void rescan_tick(void) {
    if (waiting && waiting[next] && api_check_no_import(&(api_call){0}))
        song_job_start(library_source_of(waiting[next++]));
}
