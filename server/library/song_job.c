#include "server/library/song_job.h"

#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/param.h>

#include "net/loop.h"
#include "os/log.h"
#include "server/library/song_import.h"
#include "server/library/song_record.h"
#include "server/library/song_store.h"
#include "song/importer/parallel.h"
#include "json/fields.h"
#include "json/json_text.h"

typedef struct {
    int number; /* how many have started */
    bool running, step_succeeded;
    bool needs_flush; /* the files are a new upload's */
    song_job_listener *listener;
    song_import step;     /* of the source, and then of each song if it holds several */
    library_source whole; /* in that case */
    json_t *members;      /* their files */
    size_t members_begun;
    json_t *uploads; /* that the change may leave unnamed, as keys */
    hash song_id;    /* of the first song that came of it; empty if none did */
    json_t *causes;
    failure why; /* the first of those */
} import_job;

static import_job job;

static struct {
    pthread_mutex_t lock;
    import_progress latest;
    bool cancelled;
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct {
    song_job_listener *listener; /* NULL unless it is running */
    hash key;
    json_t *keys, *uploads;
    bool succeeded;
    failure why;
} removal;

bool song_job_is_busy(void) { return job.running || removal.listener; }

static bool note_progress(void *unused, const import_progress *progress) {
    (void)unused;
    pthread_mutex_lock(&shared.lock);
    shared.latest = *progress;
    const bool goes_on = !shared.cancelled;
    pthread_mutex_unlock(&shared.lock);
    return goes_on;
}

static bool import_source(void *unused, int index, failure *why) {
    (void)unused, (void)index, (void)why;
    return song_import_run(&job.step);
}

/* Through the importer's threads, so that even what it does in this process gives way to the loop. */
static void import(void *unused) {
    (void)unused;
    failure why = {0};
    job.step_succeeded = parallel_run(1, import_source, NULL, &why);
    if (*why.text) job.step.why = why;
}

static void remove_uploads(void *ids) {
    for (void *pair = json_object_iter(ids); pair; pair = json_object_iter_next(ids, pair))
        song_store_remove_upload(json_object_iter_key(pair));
}

static void finish(void *unused) {
    (void)unused;
    json_decref(job.uploads);
    job.running = false;
    if (job.listener) job.listener(json_array_size(job.causes) ? &job.why : NULL);
}

/* The record of a song on the server's disk stays, to know it by. An upload's songs need none but their own. */
static void store_whole(void *unused) {
    (void)unused;
    if (library_is_upload(&job.whole))
        song_store_forget(&job.whole.key, &(failure){0});
    else
        song_store_write(&job.whole.key, job.whole.record, &(failure){0});
}

static void tidy_up(void *unused) {
    (void)unused;
    if (job.members && *job.song_id.text) library_keep_members(&job.whole, job.members);
    if (job.members) library_free_source(&job.whole);
    json_decref(job.members);
    job.members = NULL;
    song_store_keep_unnamed(job.uploads);
    loop_background(remove_uploads, finish, job.uploads);
}

static void begin_step(library_source source, json_t *earlier_edits);

static void take_next_step(void) {
    const bool goes_on = note_progress(NULL, &(import_progress){"reading", 0, -1}) && !loop_is_stopping();
    const char *member = json_string_value(json_array_get(job.members, job.members_begun++));
    if (member && goes_on)
        begin_step(song_record_of_member(&job.whole, member), NULL);
    else if (job.members && *job.song_id.text)
        loop_background(store_whole, tidy_up, NULL);
    else
        tidy_up(NULL);
}

static void commit(void *unused) {
    (void)unused;
    if (job.step_succeeded && job.needs_flush) song_store_flush();
    job.step_succeeded = job.step_succeeded && (song_import_store(&job.step) || job.listener);
}

static void end_step(void *unused) {
    (void)unused;
    if (job.step_succeeded) {
        import_log_notes(&job.step.imported);
        if (!*job.song_id.text) job.song_id = job.step.imported.packed->id;
        job.needs_flush = false;
    } else {
        log_line("the library has not changed: %s", job.step.why.text);
        if (!json_array_size(job.causes)) job.why = job.step.why;
        json_array_append_new(job.causes, json_text_line("%s", job.step.why.text));
    }
    song_import_end(&job.step, job.step_succeeded);
    take_next_step();
}

/* A new version of one song cannot be several, or its edits would have nothing to belong to. */
static bool may_be_several(const library_source *source) {
    const library_entry *replaced = library_find_key(&source->key);
    return !replaced ||
           strcmp(fields_text(replaced->source.record, "upload"), fields_text(source->record, "upload")) == 0;
}

static void check_result(void *unused) {
    (void)unused;
    song_import *step = &job.step;
    if (!job.step_succeeded && failure_is(&step->why, IMPORT_SEVERAL_SONGS) && may_be_several(&step->source)) {
        job.whole = song_record_copy(&step->source);
        job.members = json_incref(step->options.songs);
        song_import_end(step, false);
        take_next_step();
        return;
    }
    const library_entry *same = job.step_succeeded ? library_find_entry(&step->imported.packed->id) : NULL;
    if (same && !hash_equal(&same->source.key, &step->source.key))
        job.step_succeeded = FAIL(&step->why, "the library has %s already", same->imported.packed->title);
    loop_background(commit, end_step, NULL);
}

static void begin_step(library_source source, json_t *earlier_edits) {
    job.step = song_import_begin(source, earlier_edits);
    job.step.options.report = note_progress;
    loop_background(import, check_result, NULL);
}

static void start(library_source source, json_t *earlier_edits, song_job_listener *listener) {
    json_decref(job.causes);
    job = (import_job){.number = job.number + 1,
                       .running = true,
                       .listener = listener,
                       .uploads = json_object(),
                       .causes = json_array()};
    failure_set(&job.why, "the import was cancelled");
    song_record_list_uploads(json_object_get(song_store_records(), source.key.text), job.uploads);
    job.needs_flush = library_is_upload(&source) && !json_object_get(job.uploads, fields_text(source.record, "upload"));
    song_record_list_uploads(source.record, job.uploads);
    shared.latest = (import_progress){"reading", 0, -1};
    shared.cancelled = false;
    begin_step(source, earlier_edits);
}

void song_job_start(library_source source, song_job_listener *listener) { start(source, NULL, listener); }

void song_job_edit(const library_entry *entry, const json_t *edits) {
    if (json_object_get(entry->source.record, "member") && json_is_false(json_object_get(edits, "songs")))
        start(song_record_of_whole(&entry->source), NULL, NULL);
    else
        start(song_record_with_edits(entry, edits), json_object_get(entry->source.record, "edits"), NULL);
}

static void remove_files(void *unused) {
    (void)unused;
    removal.succeeded = true;
    for (size_t i = 0; removal.succeeded && i < json_array_size(removal.keys); i++) {
        hash key;
        hash_parse(json_string_value(json_array_get(removal.keys, i)), &key);
        removal.succeeded = song_store_forget(&key, &removal.why);
    }
}

static void answer_removal(void *unused) {
    (void)unused;
    json_decref(removal.uploads);
    json_decref(removal.keys);
    removal.why.code = "server_fault";
    if (!removal.succeeded) song_store_hide_paths(&removal.why);
    removal.listener(removal.succeeded ? NULL : &removal.why);
    removal.listener = NULL;
}

static void finish_removal(void *unused) {
    (void)unused;
    if (removal.succeeded) library_retire(library_find_key(&removal.key));
    for (size_t i = 0; removal.succeeded && i < json_array_size(removal.keys); i++)
        json_object_del(song_store_records(), json_string_value(json_array_get(removal.keys, i)));
    song_store_keep_unnamed(removal.uploads);
    loop_background(remove_uploads, answer_removal, removal.uploads);
}

/* With the records of its files, from when they counted as separate songs. Those go first, or they would come back. */
void song_job_remove(const library_entry *entry, song_job_listener *listener) {
    json_t *records = song_store_records();
    removal.listener = listener;
    removal.key = entry->source.key;
    removal.keys = json_array();
    removal.uploads = json_object();
    for (void *pair = json_object_iter(records); pair; pair = json_object_iter_next(records, pair))
        if (strcmp(fields_text(json_object_iter_value(pair), "whole"), removal.key.text) == 0)
            json_array_append_new(removal.keys, json_string(json_object_iter_key(pair)));
    json_array_append_new(removal.keys, json_string(removal.key.text));
    song_record_list_uploads(entry->source.record, removal.uploads);
    loop_background(remove_files, finish_removal, NULL);
}

json_t *song_job_status(void) {
    if (!job.number) return json_pack("{si ss}", "number", 0, "state", "none");
    if (!job.running && *job.song_id.text)
        return json_pack("{si ss ss sO}", "number", job.number, "state", "done", "song", job.song_id.text, "left_out",
                         job.causes);
    if (!job.running)
        return json_pack("{si ss so}", "number", job.number, "state", "failed", "cause",
                         json_text_line("%s", job.why.text));
    pthread_mutex_lock(&shared.lock);
    const import_progress now = shared.latest;
    pthread_mutex_unlock(&shared.lock);
    const size_t count = json_array_size(job.members);
    return json_pack("{si ss ss sf so so*}", "number", job.number, "state", "running", "stage", now.stage, "share",
                     now.share, "seconds_left", now.seconds_left < 0 ? json_null() : json_real(ceil(now.seconds_left)),
                     "of_songs", count ? json_pack("[ii]", (int)MIN(job.members_begun, count), (int)count) : NULL);
}

void song_job_cancel(void) {
    pthread_mutex_lock(&shared.lock);
    shared.cancelled = true;
    pthread_mutex_unlock(&shared.lock);
}

void song_job_free(void) { json_decref(job.causes); }
