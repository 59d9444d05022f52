#include "server/songs/rescan.h"

#include <stdlib.h>

#include "server/songs/api_songs.h"
#include "server/songs/song_job.h"

static char **waiting; /* ends with NULL */
static int next;
static json_int_t own_job; /* the number of the import that it is waiting for, or 0 */
static json_t *failures;

static bool is_running(void) { return own_job || (waiting && waiting[next]); }

const json_t *rescan_failures(void) { return failures; }

void rescan_note_failure(const char *cause) {
    if (!failures) failures = json_array();
    json_array_append_new(failures, json_text_line("%s", cause));
}

void rescan_free(void) {
    for (int i = 0; waiting && waiting[i]; i++) free(waiting[i]);
    free(waiting);
    waiting = NULL;
    json_decref(failures);
    failures = NULL;
    own_job = 0;
}

void rescan_start(void) {
    rescan_free();
    waiting = library_list_paths();
    next = 0;
}

void rescan_tick(void) {
    if (!is_running() || !api_check_no_import(&(api_call){0})) return;
    json_t *last = song_job_status();
    const json_int_t number = json_integer_value(json_object_get(last, "number"));
    if (number == own_job && json_object_get(last, "cause")) rescan_note_failure(fields_text(last, "cause"));
    json_decref(last);
    own_job = waiting[next] ? number + 1 : 0;
    if (own_job) song_job_start(library_source_of(waiting[next++]));
}
