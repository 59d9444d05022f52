/* The commands that list, look into, edit and remove songs. */
#include "server/api/events.h"
#include "server/api/handlers.h"
#include "server/api/status.h"
#include "server/library/room_imports.h"
#include "server/library/room_songs.h"
#include "server/library/song_job.h"
#include "server/library/song_record.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"
#include "song/report.h"

static http_request *removing;

bool api_check_no_import(api_call *call) {
    return !(call->room ? room_imports_is_busy(call->room) : song_job_is_busy()) ||
           FAIL_AS(&call->why, "import_under_way", "another song is being changed; wait for it to finish");
}

const song *api_find_song(api_call *call, const char *title_or_id) {
    const char *room = session_is_room(call->session) ? session_name(call->session) : NULL;
    return library_find_by_name(title_or_id, room, &call->why);
}

static json_t *describe_listed(const song *packed, bool is_own) {
    json_t *described = status_of_song(packed), *cues = json_array();
    for (int i = 0; i < packed->cue_count; i++) json_array_append_new(cues, json_string(packed->cue_names[i]));
    json_object_update_new(described, json_pack("{ss so so*}", "key", library_key_of(packed)->text, "cues", cues,
                                                "is_own", is_own ? json_true() : NULL));
    return described;
}

json_t *api_list_songs(api_call *call) {
    json_t *songs = json_array();
    for (int i = 0; call->room && i < room_songs_count(call->room); i++)
        json_array_append_new(songs, describe_listed(room_songs_at(call->room, i)->imported.packed, true));
    for (int i = 0; i < library_count(); i++)
        json_array_append_new(songs, describe_listed(library_at(i)->packed, false));
    json_t *quota = call->room ? json_pack("{sI sI}", "bytes", (json_int_t)room_songs_quota().each_bytes, "used_bytes",
                                           (json_int_t)room_songs_used_bytes(call->room))
                               : NULL;
    return json_pack("{so so*}", "songs", songs, "quota", quota);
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

static bool plays_now_or_next(const struct session *session, const song *packed, frame_time now) {
    const timeline *line = transport_timeline(session);
    bool plays = song_supply_coming(session) == packed || transport_last_entry(session)->song == &packed->shape;
    for (int i = 0; line && i < line->count; i++)
        plays |=
            line->entries[i].playing && line->entries[i].song == &packed->shape && i >= timeline_index_at(line, now);
    return plays;
}

/* Its space is free at once, so it cannot play on as one of the library's does. */
static json_t *remove_room_song(api_call *call) {
    struct session *session = session_find(call->room, call->now);
    hash id;
    room_song *own = hash_parse(call->path.names[0], &id) ? room_songs_find(&id) : NULL;
    if (!own || own->is_removed || strcmp(own->room, call->room) != 0)
        return REFUSE(call, "host_only", "a room's key removes only the songs that the room has uploaded");
    if (plays_now_or_next(session, own->imported.packed, call->now))
        return REFUSE(call, "song_in_use", "%s is the room's song now; change to another first",
                      own->imported.packed->title);
    room_songs_remove(own, sessions_use_song);
    song_supply_set_playlist(session, &(playlist){0}, call->now); /* which takes it out of the queue */
    events_follow_room_songs(session);
    return json_object();
}

json_t *api_remove_song(api_call *call) {
    if (call->room) return remove_room_song(call);
    if (!api_check_no_import(call)) return NULL;
    if (!library_is_upload(&call->song->source))
        return REFUSE(call, "song_not_uploaded", "the song is on the server's disk; start the server without it");
    http_wait(call->request, &removing);
    song_job_remove(call->song, on_removed);
    return json_null();
}

json_t *api_get_import(api_call *call) { return call->room ? room_imports_status(call->room) : song_job_status(); }

json_t *api_cancel_import(api_call *call) {
    if (call->room)
        room_imports_cancel(call->room);
    else
        song_job_cancel();
    return api_get_import(call);
}
