#include "server/songs/api_songs.h"

#include <stdlib.h>
#include <string.h>

#include "net/loop.h"
#include "net/wire.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/router.h"
#include "server/songs/kept.h"
#include "server/songs/song_job.h"
#include "song/report.h"

#define SONGS "/api/songs/"

enum { MAX_EDITS_BYTES = 1 << 16, MAX_CHUNK_BYTES = 8 << 20 };

typedef struct {
    http_request *request;
    hash key, upload;
    bool removed;
    failure why;
} removal;

static int removals_under_way;

size_t api_songs_body_limit(const char *path) {
    route_match match;
    if (router_match("/api/uploads/*/bytes", path, &match)) return MAX_CHUNK_BYTES;
    return router_match(SONGS "*/edits", path, &match) ? MAX_EDITS_BYTES : 0;
}

library_entry *api_find_song(api_call *call) {
    const char *start = call->request->path + strlen(SONGS);
    char *text = text_format("%.*s", (int)strcspn(start, "/"), start);
    hash id;
    library_entry *entry = hash_parse(text, &id) ? library_find_entry(&id) : NULL;
    if (!entry) {
        call->status = HTTP_STATUS_NOT_FOUND;
        failure_set(&call->why, "the library has no song %s", text);
    }
    free(text);
    return entry;
}

static json_t *conflict(api_call *call, const char *cause) {
    call->status = HTTP_STATUS_CONFLICT;
    failure_set(&call->why, "%s", cause);
    return NULL;
}

bool api_check_no_import(api_call *call) {
    return (!song_job_is_running() && !removals_under_way) ||
           conflict(call, "another song is being changed; wait for it to finish");
}

json_t *api_answer_later(api_call *call, http_request **slot, void (*work)(void *), void (*done)(void *), void *job) {
    http_wait(call->request, slot);
    loop_background(work, done, job);
    return json_null();
}

http_request *api_take_waiting(http_request **slot) {
    if (*slot) (*slot)->watcher = NULL;
    return *slot;
}

static bool is_upload(const library_entry *entry) { return *fields_text(entry->source.record, "upload"); }

json_t *api_get_song(api_call *call) {
    const library_entry *entry = api_find_song(call);
    if (!entry) return NULL;
    json_t *report = report_song(&entry->imported);
    json_object_update_new(report,
                           json_pack("{ss sb so}", "id", entry->imported.packed->id.text, "uploaded", is_upload(entry),
                                     "edits", json_deep_copy(json_object_get(entry->source.record, "edits"))));
    return report;
}

json_t *api_edit_song(api_call *call) {
    const library_entry *entry = api_find_song(call);
    if (!entry) return NULL;
    const json_t *edits = json_object_get(call->body, "edits");
    if (!json_is_object(edits)) {
        failure_set(&call->why, "\"edits\" must be an object with keys of " SONG_FILE);
        return NULL;
    }
    if (!entry->imported.layout) return conflict(call, "the song is packed; to change it, add its audio files");
    if (!api_check_no_import(call)) return NULL;
    json_t *record = json_deep_copy(entry->source.record);
    json_object_set_new(record, "edits", json_deep_copy(edits));
    song_job_start((library_source){entry->source.key, text_format("%s", entry->source.path), record});
    return song_job_status();
}

static void remove_files(void *job) {
    removal *self = job;
    self->removed = kept_forget(&self->key, &self->why);
    if (self->removed) kept_remove_upload(self->upload.text);
}

static void finish_removal(void *job) {
    removal *self = job;
    http_request *request = api_take_waiting(&self->request);
    removals_under_way--;
    if (self->removed) library_retire(library_find_key(&self->key));
    if (request && self->removed)
        http_send_json(request, HTTP_STATUS_OK, json_object());
    else if (request)
        http_send_error(request, HTTP_STATUS_INTERNAL_SERVER_ERROR, "%s", self->why.text);
    free(self);
}

json_t *api_remove_song(api_call *call) {
    const library_entry *entry = api_find_song(call);
    if (!entry || !api_check_no_import(call)) return NULL;
    if (!is_upload(entry)) return conflict(call, "the song is on the server's disk; start the server without it");
    removal *self = memory_new(1, sizeof *self);
    self->key = entry->source.key;
    hash_parse(fields_text(entry->source.record, "upload"), &self->upload);
    removals_under_way++;
    return api_answer_later(call, &self->request, remove_files, finish_removal, self);
}

json_t *api_get_import(api_call *call) {
    (void)call;
    return song_job_status();
}

json_t *api_cancel_import(api_call *call) {
    song_job_cancel();
    return api_get_import(call);
}
