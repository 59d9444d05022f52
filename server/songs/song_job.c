#include "server/songs/song_job.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "net/loop.h"
#include "net/wire.h"
#include "os/log.h"
#include "server/songs/kept.h"
#include "song/importer/parallel.h"

static struct {
    int number; /* how many have started */
    bool running, succeeded;
    library_source source;
    imported_song imported;
    hash song_id;
    hash old_upload; /* of the song that it replaces; empty if there is none */
    failure why;
} job;

static struct {
    pthread_mutex_t lock;
    import_progress latest;
    bool cancelled;
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool song_job_is_running(void) { return job.running; }

static bool note_progress(void *unused, const import_progress *progress) {
    (void)unused;
    pthread_mutex_lock(&shared.lock);
    shared.latest = *progress;
    const bool goes_on = !shared.cancelled;
    pthread_mutex_unlock(&shared.lock);
    return goes_on;
}

static bool has_new_files(void) { return strcmp(fields_text(job.source.record, "upload"), job.old_upload.text) != 0; }

static bool import_source(void *unused, int index, failure *why) {
    (void)unused, (void)index;
    import_options options = library_options(&job.source);
    options.report = note_progress;
    /* New edits must fit the files, but new files need not fit old edits. */
    if (has_new_files()) return library_import(job.source.path, options, &job.imported, why);
    return import_song_with(job.source.path, &options, &job.imported, why);
}

/* Through the importer's threads, so that even its unpacking gives way to the loop. */
static void import(void *unused) {
    (void)unused;
    job.succeeded = parallel_run(1, import_source, NULL, &job.why);
}

static void commit(void *unused) {
    (void)unused;
    const char *upload = fields_text(job.source.record, "upload");
    if (job.succeeded && has_new_files()) kept_flush();
    job.succeeded = job.succeeded && kept_write(&job.source.key, job.source.record, &job.why);
    if (has_new_files()) kept_remove_upload(job.succeeded ? job.old_upload.text : upload);
}

static void finish(void *unused) {
    (void)unused;
    if (job.succeeded) {
        import_log_notes(&job.imported);
        library_put(job.source, job.imported);
    } else {
        log_line("the library is as it was: %s", job.why.text);
        import_free(&job.imported);
        library_free_source(&job.source);
    }
    job.running = false;
}

static void check_result(void *unused) {
    (void)unused;
    if (job.succeeded) {
        job.song_id = job.imported.packed->id;
        const library_entry *same = library_find_entry(&job.song_id);
        if (same && !hash_equal(&same->source.key, &job.source.key))
            job.succeeded = FAIL(&job.why, "the library has %s already", same->imported.packed->title);
    }
    loop_background(commit, finish, NULL);
}

void song_job_start(library_source source) {
    const library_entry *replaced = library_find_key(&source.key);
    job.old_upload = (hash){""};
    if (replaced) hash_parse(fields_text(replaced->source.record, "upload"), &job.old_upload);
    job.number++;
    job.running = true;
    job.source = source;
    job.imported = (imported_song){0};
    shared.latest = (import_progress){"reading", 0, -1};
    shared.cancelled = false;
    loop_background(import, check_result, NULL);
}

json_t *song_job_status(void) {
    if (!job.number) return json_pack("{si ss}", "number", 0, "state", "none");
    if (!job.running && job.succeeded)
        return json_pack("{si ss ss}", "number", job.number, "state", "done", "song", job.song_id.text);
    if (!job.running)
        return json_pack("{si ss so}", "number", job.number, "state", "failed", "cause",
                         json_text_line("%s", job.why.text));
    pthread_mutex_lock(&shared.lock);
    const import_progress now = shared.latest;
    pthread_mutex_unlock(&shared.lock);
    return json_pack("{si ss ss sf so}", "number", job.number, "state", "running", "stage", now.stage, "share",
                     now.share, "seconds_left", now.seconds_left < 0 ? json_null() : json_real(ceil(now.seconds_left)));
}

void song_job_cancel(void) {
    pthread_mutex_lock(&shared.lock);
    shared.cancelled = true;
    pthread_mutex_unlock(&shared.lock);
}
