/* The commands that list, look into, edit and remove songs. */
#include "server/api/handlers.h"
#include "server/api/status.h"
#include "server/library/song_job.h"
#include "server/library/song_record.h"
#include "song/report.h"

static http_request *removing;

bool api_check_no_import(api_call *call) {
    return !song_job_is_busy() ||
           FAIL_AS(&call->why, "import_under_way", "another song is being changed; wait for it to finish");
}

json_t *api_list_songs(api_call *call) {
    (void)call;
    json_t *songs = json_array();
    for (int i = 0; i < library_count(); i++) {
        json_t *each = status_of_song(library_at(i)->packed);
        json_object_set_new(each, "key", json_string(library_key_of(library_at(i)->packed)->text));
        json_array_append_new(songs, each);
    }
    return json_pack("{so}", "songs", songs);
}

json_t *api_get_song(api_call *call) {
    const library_entry *entry = call->song;
    json_t *report = report_song(&entry->imported);
    json_object_update_new(report, json_pack("{ss sb so}", "id", entry->imported.packed->id.text, "uploaded",
                                             library_is_upload(&entry->source), "edits",
                                             json_deep_copy(json_object_get(entry->source.record, "edits"))));
    json_object_set(report, "tracks", json_object_get(entry->imported.notes, "tracks"));
    const json_t *record = entry->source.record;
    json_object_update_new(report, json_pack("{ss ss? sb sb sO?}", "key", entry->source.key.text, "undoes",
                                             song_record_last_change(record), "has_earlier_upload",
                                             song_record_has_earlier_upload(record), "has_old_layout",
                                             json_object_get(record, "has_old_layout") != NULL, "member",
                                             json_object_get(record, "member")));
    return report;
}

json_t *api_edit_song(api_call *call) {
    const json_t *edits = json_object_get(call->body, "edits");
    if (!json_is_object(edits)) return REFUSE(call, NULL, "\"edits\" must be an object with keys of " SONG_FILE);
    if (!call->song->imported.layout)
        return REFUSE(call, "song_is_packed", "the song is packed; to change it, add its audio files");
    if (!api_check_no_import(call)) return NULL;
    song_job_edit(call->song, edits);
    return song_job_status();
}

json_t *api_undo_song(api_call *call) {
    if (!song_record_last_change(call->song->source.record))
        return REFUSE(call, "nothing_to_undo", "the song has no change to undo");
    if (!api_check_no_import(call)) return NULL;
    song_job_start(song_record_undone(&call->song->source), NULL);
    return song_job_status();
}

json_t *api_accept_song(api_call *call) {
    if (!library_is_upload(&call->song->source))
        return REFUSE(call, "song_not_uploaded", "the song is on the server's disk, and has no earlier upload");
    if (!api_check_no_import(call)) return NULL;
    song_job_start(song_record_accepted(&call->song->source), NULL);
    return song_job_status();
}

static void on_removed(const failure *why) {
    if (!http_resume(&removing)) return;
    if (why) http_send_error(removing, why->code, "%s", why->text);
    if (!why) http_send_json(removing, HTTP_OK, json_object());
}

json_t *api_remove_song(api_call *call) {
    if (!api_check_no_import(call)) return NULL;
    if (!library_is_upload(&call->song->source))
        return REFUSE(call, "song_not_uploaded", "the song is on the server's disk; start the server without it");
    http_wait(call->request, &removing);
    song_job_remove(call->song, on_removed);
    return json_null();
}

json_t *api_get_import(api_call *call) {
    (void)call;
    return song_job_status();
}

json_t *api_cancel_import(api_call *call) {
    song_job_cancel();
    return api_get_import(call);
}
