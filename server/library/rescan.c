#include "server/library/rescan.h"

#include <string.h>

#include "net/loop.h"
#include "os/log.h"
#include "os/text.h"
#include "server/library/song_job.h"
#include "server/library/song_store.h"
#include "server/library/sources.h"
#include "json/fields.h"
#include "json/json_text.h"

static const double WATCH_EVERY_S = 1, WATCH_ON_S = 60; /* the second, for the rest of a copy that has paused */
static const double REPAIR_EVERY_S = 5;

static json_t *survey, *new_survey;
static json_t *tried;   /* by real path, each song as it was surveyed for its last import */
static json_t *waiting; /* real paths */
static json_t *failures;
static hash damaged_id;
static bool wants_all, surveys_all, is_surveying, is_importing;

static library_source upload_source(const hash *key) {
    json_t *record = song_store_copy_record(key);
    if (!json_object_get(record, "arrived")) song_store_note_arrival(record);
    return (library_source){*key, song_store_upload_path(fields_text(record, "upload"), fields_text(record, "source")),
                            record};
}

/* Takes over `source`. A copy that went wrong must not silence an exhibit at its next start. */
static bool load(library_source source, bool may_be_earlier, failure *why) {
    imported_song imported;
    const import_options options = sources_options(&source);
    const bool ok = song_job_import(source.path, options, &imported, why);
    const bool is_there =
        (ok || (may_be_earlier && import_earlier(source.path, &imported))) && !library_find(&imported.packed->id);
    json_decref(options.spared);
    if (!ok && may_be_earlier)
        log_line("%s: %s", is_there ? "the last good version is used" : "left out of the library", why->text);
    if (!is_there) {
        import_free(&imported);
        library_free_source(&source);
        return ok;
    }
    if (ok) import_log_notes(&imported);
    if (!json_equal(source.record, json_object_get(song_store_records(), source.key.text)))
        song_store_write(&source.key, source.record, &(failure){0}); /* the state's own failure to save is logged */
    library_put(source, imported);
    return ok;
}

/* Oldest first. */
static void load_uploads(void) {
    json_t *left = json_copy(song_store_records());
    for (hash key;; json_object_del(left, key.text)) {
        const json_t *oldest = NULL;
        for (void *pair = json_object_iter(left); pair; pair = json_object_iter_next(left, pair)) {
            const json_t *record = json_object_iter_value(pair);
            if (hash_parse(fields_text(record, "upload"), &(hash){0}) &&
                (!oldest || fields_number_or_0(record, "added") < fields_number_or_0(oldest, "added")) &&
                hash_parse(json_object_iter_key(pair), &key))
                oldest = record;
        }
        if (!oldest) break;
        load(upload_source(&key), true, &(failure){0});
    }
    json_decref(left);
}

bool rescan_load(bool is_unattended, failure *why) {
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
    json_decref(survey);
    survey = new_survey;
    is_surveying = surveys_all = false;
    import_next();
}

void rescan_start(void) { wants_all = true; }

void rescan_repair(const hash *song_id) { damaged_id = *song_id; }

bool rescan_is_running(void) { return json_array_size(waiting); }

static void ignore_result(const failure *why) { (void)why; }

void rescan_tick(bool lacks_songs, double now_s) {
    static double watch_until_s, surveyed_s, repaired_s;
    const library_entry *damaged = library_find_entry(&damaged_id);
    if (damaged && !song_job_is_busy() && now_s >= repaired_s + REPAIR_EVERY_S) {
        const library_source *source = &damaged->source;
        song_job_start((library_source){source->key, text_format("%s", source->path), json_deep_copy(source->record)},
                       ignore_result);
        damaged_id = (hash){""};
        repaired_s = now_s;
    }
    if (!is_importing) import_next();
    if (is_surveying || rescan_is_running() || (!wants_all && now_s < surveyed_s + WATCH_EVERY_S)) return;
    surveyed_s = now_s;
    if (lacks_songs || sources_may_be_late()) watch_until_s = now_s + WATCH_ON_S;
    if (!wants_all && now_s >= watch_until_s) return;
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
