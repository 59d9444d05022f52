#include "server/library/rescan.h"

#include <string.h>

#include "net/loop.h"
#include "os/log.h"
#include "server/library/song_import.h"
#include "server/library/song_job.h"
#include "server/library/song_record.h"
#include "server/library/song_store.h"
#include "server/library/sources.h"
#include "json/fields.h"
#include "json/json_text.h"

static const double WATCH_EVERY_S = 1, WATCH_ON_S = 60; /* after a change, for the rest of a copy that has paused */
static const double RETRY_EVERY_S = 10;                 /* for a song that is mended inside its folder */
static const double REPAIR_EVERY_S = 5;

static json_t *survey, *new_survey;
static json_t *tried;   /* by real path, each song as it was surveyed for its last import */
static json_t *waiting; /* real paths */
static json_t *failures;
static hash damaged_id, stamp;
static bool has_changed, wants_all, surveys_all, is_surveying, is_importing;

static library_source upload_source(const hash *key) {
    json_t *record = song_store_copy_record(key);
    if (!json_object_get(record, "arrived")) song_store_note_arrival(record);
    return (library_source){*key, song_store_upload_path(fields_text(record, "upload"), fields_text(record, "source")),
                            record};
}

static bool is_stored(const library_source *source) {
    return json_equal(source->record, json_object_get(song_store_records(), source->key.text));
}

/* Ends the import. A copy that went wrong must not silence an exhibit at its next start. */
static void list(song_import *self, bool ok, bool may_be_earlier) {
    const bool is_there =
        (ok || (may_be_earlier && !self->options.member && import_earlier(self->source.path, &self->imported))) &&
        !library_find(&self->imported.packed->id);
    if (!ok && may_be_earlier)
        log_line("%s: %s", is_there ? "the last good version is used" : "left out of the library", self->why.text);
    if (ok && is_there) import_log_notes(&self->imported);
    if (is_there && !is_stored(&self->source)) song_import_store(self); /* the state's own failure to save is logged */
    song_import_end(self, is_there);
}

/* True if any of them loads. */
static bool load_members(const library_source *whole, const json_t *members, failure *why) {
    bool has_any = false;
    for (size_t i = 0; i < json_array_size(members); i++) {
        song_import one =
            song_import_begin(song_record_of_member(whole, json_string_value(json_array_get(members, i))), NULL);
        const bool ok = song_import_run(&one);
        if (!ok) *why = one.why;
        has_any |= ok;
        list(&one, ok, true);
    }
    if (!has_any) return false;
    if (library_is_upload(whole))
        song_store_forget(&whole->key, &(failure){0});
    else if (!is_stored(whole))
        song_store_write(&whole->key, whole->record, &(failure){0});
    library_keep_members(whole, members);
    return true;
}

/* Takes over `source`. */
static bool load(library_source source, bool may_be_earlier, failure *why) {
    song_import self = song_import_begin(source, NULL);
    bool ok = song_import_run(&self);
    if (!ok) *why = self.why;
    if (ok || !failure_is(why, IMPORT_SEVERAL_SONGS)) {
        list(&self, ok, may_be_earlier);
        return ok;
    }
    ok = load_members(&self.source, self.options.songs, why);
    song_import_end(&self, false);
    return ok;
}

static bool is_older(const json_t *record, const json_t *than) {
    const double later = fields_number_or_0(than, "added") - fields_number_or_0(record, "added");
    return later != 0 ? later > 0 : strverscmp(fields_text(record, "member"), fields_text(than, "member")) < 0;
}

/* Oldest first. The songs of a source that now counts as one are left out. */
static void load_uploads(void) {
    json_t *left = json_copy(song_store_records());
    for (hash key;; json_object_del(left, key.text)) {
        const json_t *oldest = NULL;
        for (void *pair = json_object_iter(left); pair; pair = json_object_iter_next(left, pair)) {
            const json_t *record = json_object_iter_value(pair);
            const bool is_in_whole = json_object_get(song_store_records(), fields_text(record, "whole"));
            if (hash_parse(fields_text(record, "upload"), &(hash){0}) && !is_in_whole &&
                (!oldest || is_older(record, oldest)) && hash_parse(json_object_iter_key(pair), &key))
                oldest = record;
        }
        if (!oldest) break;
        load(upload_source(&key), true, &(failure){0});
    }
    json_decref(left);
}

bool rescan_load(bool is_unattended, failure *why) {
    stamp = sources_stamp();
    survey = sources_survey(true);
    tried = json_copy(survey);
    waiting = json_array();
    failures = json_object();
    for (void *pair = json_object_iter(survey); pair; pair = json_object_iter_next(survey, pair)) {
        const char *path = json_object_iter_key(pair), *from = fields_text(json_object_iter_value(pair), "from");
        const library_source source = sources_identify(survey, path);
        const bool may_fail = strcmp(from, "command line") != 0 ||
                              (is_unattended && json_object_get(song_store_records(), source.key.text));
        if (load(source, may_fail, why)) continue;
        if (!may_fail) return false;
        if (strcmp(from, "bundle") != 0) json_object_set_new_nocheck(failures, path, json_text_line("%s", why->text));
    }
    load_uploads();
    if (!is_unattended && sources_missing_path())
        return FAIL(why, "--library %s: there is no such folder", sources_missing_path());
    return library_count() || sources_may_be_late() ||
           FAIL(why, "no song was given, and the bundled one cannot be read: %s", why->text);
}

static void import_next(void);

static void on_imported(const failure *why) {
    const char *path = json_string_value(json_array_get(waiting, 0));
    if (why) json_object_set_new_nocheck(failures, path, json_text_line("%s", why->text));
    if (!why) json_object_del(failures, path);
    json_array_remove(waiting, 0);
    is_importing = false;
    import_next();
}

static void import_next(void) {
    const char *path = json_string_value(json_array_get(waiting, 0));
    if (!path || song_job_is_busy() || loop_is_stopping()) return;
    is_importing = true;
    json_object_set_nocheck(tried, path, json_object_get(survey, path));
    song_job_start(sources_identify(survey, path), on_imported);
}

static void take_survey(void *unused) {
    (void)unused;
    new_survey = sources_survey(false);
}

/* A song that is still being copied differs from one survey to the next. */
static void on_surveyed(void *unused) {
    (void)unused;
    if (surveys_all) json_object_clear(failures);
    for (void *pair = json_object_iter(new_survey); pair; pair = json_object_iter_next(new_survey, pair)) {
        const char *path = json_object_iter_key(pair);
        const json_t *found = json_object_iter_value(pair);
        if (surveys_all ||
            (json_equal(found, json_object_get(survey, path)) && !json_equal(found, json_object_get(tried, path))))
            json_array_append_new(waiting, json_string_nocheck(path));
    }
    has_changed = !json_equal(survey, new_survey);
    json_decref(survey);
    survey = new_survey;
    is_surveying = surveys_all = false;
    import_next();
}

void rescan_start(void) { wants_all = true; }

void rescan_repair(const hash *song_id) { damaged_id = *song_id; }

bool rescan_is_running(void) { return json_array_size(waiting); }

static void ignore_result(const failure *why) { (void)why; }

/* A survey reads from every song, so one that waits for songs takes it only when there is a sign of them. */
static bool is_survey_due(bool lacks_songs, double now_s) {
    static double looked_s, surveyed_s, watch_until_s;
    if (now_s < looked_s + WATCH_EVERY_S) return false;
    looked_s = now_s;
    const bool waits = lacks_songs || sources_may_be_late();
    const hash before = stamp;
    if (waits) stamp = sources_stamp();
    if (waits && (has_changed || !hash_equal(&before, &stamp))) watch_until_s = now_s + WATCH_ON_S;
    has_changed = false;
    const bool retries = lacks_songs || (waits && json_object_size(failures));
    if (now_s >= watch_until_s && !(retries && now_s >= surveyed_s + RETRY_EVERY_S)) return false;
    surveyed_s = now_s;
    return true;
}

void rescan_tick(bool lacks_songs, double now_s) {
    static double repaired_s;
    const library_entry *damaged = library_find_entry(&damaged_id);
    if (damaged && !song_job_is_busy() && now_s >= repaired_s + REPAIR_EVERY_S) {
        song_job_start(song_record_copy(&damaged->source), ignore_result);
        damaged_id = (hash){""};
        repaired_s = now_s;
    }
    if (!is_importing) import_next();
    if (is_surveying || rescan_is_running() || !(wants_all || is_survey_due(lacks_songs, now_s))) return;
    surveys_all = wants_all;
    wants_all = false;
    is_surveying = true;
    loop_background(take_survey, on_surveyed, NULL);
}

json_t *rescan_failures(void) { return failures; }

void rescan_free(void) {
    json_t **const all[] = {&survey, &tried, &waiting, &failures};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) json_decref(*all[i]);
}
