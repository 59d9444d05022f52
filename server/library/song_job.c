#include "server/library/song_job.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "net/loop.h"
#include "os/log.h"
#include "server/library/song_store.h"
#include "server/library/sources.h"
#include "song/importer/parallel.h"
#include "json/fields.h"
#include "json/json_text.h"

static struct {
    int number; /* how many have started */
    bool running, succeeded;
    song_job_listener *listener;
    import_options options;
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

static struct {
    song_job_listener *listener; /* NULL unless it is running */
    hash key, upload;
    bool succeeded;
    failure why;
} removal;

bool song_job_is_busy(void) { return job.running || removal.listener; }

bool song_job_import(const char *path, import_options options, imported_song *imported, failure *why) {
    if (import_song_with(path, &options, imported, why)) return true;
    if (!json_object_size(options.edits)) return false;
    json_t *note = json_sprintf("the edits made in the console are passed over: %s", why->text);
    options.edits = NULL;
    const bool ok = import_song_with(path, &options, imported, why);
    if (ok) json_array_append(imported->guesses, note);
    json_decref(note);
    return ok;
}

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
    /* New edits must fit the files, but new files need not fit old edits. */
    if (job.listener || has_new_files()) return song_job_import(job.source.path, job.options, &job.imported, why);
    return import_song_with(job.source.path, &job.options, &job.imported, why);
}

/* Through the importer's threads, so that even its unpacking gives way to the loop. */
static void import(void *unused) {
    (void)unused;
    job.succeeded = parallel_run(1, import_source, NULL, &job.why);
}

static void commit(void *unused) {
    (void)unused;
    const char *upload = fields_text(job.source.record, "upload");
    if (job.succeeded && has_new_files()) song_store_flush();
    job.succeeded = job.succeeded && (song_store_write(&job.source.key, job.source.record, &job.why) || job.listener);
    if (has_new_files()) song_store_remove_upload(job.succeeded ? job.old_upload.text : upload);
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
    json_decref(job.options.spared);
    job.running = false;
    if (job.listener) job.listener(job.succeeded ? NULL : &job.why);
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

void song_job_start(library_source source, song_job_listener *listener) {
    const library_entry *replaced = library_find_key(&source.key);
    job.old_upload = (hash){""};
    if (replaced) hash_parse(fields_text(replaced->source.record, "upload"), &job.old_upload);
    job.number++;
    job.running = true;
    job.source = source;
    job.listener = listener;
    job.options = sources_options(&source);
    job.options.report = note_progress;
    job.imported = (imported_song){0};
    shared.latest = (import_progress){"reading", 0, -1};
    shared.cancelled = false;
    loop_background(import, check_result, NULL);
}

static void remove_files(void *unused) {
    (void)unused;
    removal.succeeded = song_store_forget(&removal.key, &removal.why);
    if (removal.succeeded) song_store_remove_upload(removal.upload.text);
}

static void finish_removal(void *unused) {
    (void)unused;
    if (removal.succeeded) library_retire(library_find_key(&removal.key));
    if (removal.succeeded) json_object_del(song_store_records(), removal.key.text);
    removal.why.code = "server_fault";
    removal.listener(removal.succeeded ? NULL : &removal.why);
    removal.listener = NULL;
}

void song_job_remove(const library_entry *entry, song_job_listener *listener) {
    removal.listener = listener;
    removal.key = entry->source.key;
    hash_parse(fields_text(entry->source.record, "upload"), &removal.upload);
    loop_background(remove_files, finish_removal, NULL);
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
