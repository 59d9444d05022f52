/* The API's calls on songs, sessions and the timeline. */
#include <strings.h>

#include "server/api.h"
#include "server/events.h"
#include "server/exhibit/api_exhibit.h"
#include "server/exhibit/programme.h"
#include "server/library.h"
#include "server/public_url.h"
#include "server/roster.h"
#include "server/server_clock.h"
#include "server/status.h"
#include "server/store.h"
#include "json/fields.h"

json_t *api_get_server(api_call *call) {
    (void)call;
    return json_pack("{ss sI ss so}", "version", TUTTI_VERSION, "epoch", (json_int_t)server_clock_epoch(), "url",
                     public_url_root(), "other_urls", public_url_others());
}

json_t *api_list_songs(api_call *call) {
    (void)call;
    json_t *songs = json_array();
    for (int i = 0; i < library_count(); i++) json_array_append_new(songs, status_of_song(library_at(i)->packed));
    return json_pack("{so}", "songs", songs);
}

json_t *api_list_sessions(api_call *call) {
    (void)call;
    json_t *sessions = json_array();
    for (int i = 0; i < session_count(); i++) json_array_append_new(sessions, status_of_session(session_at(i)));
    return json_pack("{so}", "sessions", sessions);
}

json_t *api_make_session(api_call *call) {
    const char *name = fields_text(call->body, "name");
    session *group = session_find(name);
    if (!group && !(group = session_make(name, true, &call->why))) return NULL;
    group->permanent = true;
    store_soon();
    return status_of_session(group);
}

json_t *api_get_session(api_call *call) {
    json_t *status = status_of_session(call->group);
    roll *seats = roll_of_seats(call->group);
    json_object_set_new(status, "speakers", seats->list = json_array());
    return roll_answer(call->request, status, seats, status_of_line);
}

json_t *api_change_session(api_call *call) {
    session *group = call->group;
    int mode = (int)group->mode;
    bool locked = group->members;
    mix faders = group->faders;
    if (!fields_choice(call->body, "mode", SEAT_MODE_NAMES, &mode, &call->why) ||
        !fields_flag(call->body, "locked", &locked, &call->why) || !mix_read_master(call->body, &faders, &call->why) ||
        !api_save_mode(call))
        return NULL;
    mix_read_master(call->body, &group->faders, &call->why);
    roster_set_mode(group, (seat_mode)mode);
    session_set_locked(group, locked);
    session_changed(group);
    return status_of_session(group);
}

json_t *api_change_layer(api_call *call) {
    const song *packed = song_of_entry(session_last_entry(call->group));
    const char *name = fields_text(call->body, "layer");
    const int layer = fields_find_name(packed->layer_names, packed->shape.layer_count, name);
    if (layer >= 0) mix_follow_song(&call->group->faders, &packed->shape);
    if (layer < 0) failure_set(&call->why, "%s has no layer called \"%s\"", packed->title, name);
    if (layer < 0 || !mix_read_layer(call->body, &call->group->faders.layers[layer], &call->why)) return NULL;
    session_changed(call->group);
    return status_of_session(call->group);
}

json_t *api_follow(api_call *call) {
    events_follow(call->request, call->group);
    return json_null();
}

json_t *api_end_session(api_call *call) {
    call->status = HTTP_STATUS_CONFLICT;
    if (strcasecmp(call->group->name, DEFAULT_SESSION) == 0 || call->group->seat_count || call->group->setup) {
        failure_set(&call->why, "%s cannot be ended: %s", call->group->name,
                    call->group->seat_count ? "it has speakers"
                    : call->group->setup    ? "the config names it"
                                            : "it is the default session");
        return NULL;
    }
    session_free(call->group);
    store_soon();
    return json_object();
}

static json_t *finish(api_call *call, int64_t frame) {
    call->status = HTTP_TOO_MANY_REQUESTS;
    if (!session_finish_request(call->group, frame, &call->why)) return NULL;
    json_t *status = status_of_session(call->group);
    json_object_set_new(status, "in_seconds", status_seconds_until(frame));
    return status;
}

json_t *api_play(api_call *call) {
    const int64_t earliest_frame = session_begin_request(call->group);
    json_t *status = finish(call, session_play(call->group, earliest_frame, 0));
    if (status) opening_note_wish(call->group, true);
    return status;
}

json_t *api_stop(api_call *call) {
    const int64_t earliest_frame = session_begin_request(call->group);
    const int64_t frame = session_stop(call->group, earliest_frame, 0);
    if (frame != REQUEST_REFUSED) opening_note_wish(call->group, false);
    return finish(call, frame);
}

json_t *api_switch(api_call *call) {
    int point = SWITCH_ON_BAR;
    const song *packed = song_of_entry(session_last_entry(call->group));
    const int arrangement = song_find_arrangement(packed, fields_text(call->body, "arrangement"), &call->why);
    if (arrangement < 0 || !fields_choice(call->body, "on", SWITCH_POINT_NAMES, &point, &call->why)) return NULL;
    const int64_t earliest_frame = session_begin_request(call->group);
    return finish(call, request_switch(&call->group->plan, arrangement, (switch_point)point, earliest_frame));
}

json_t *api_choose_song(api_call *call) {
    const song *packed = library_find_by_name(fields_text(call->body, "song"), &call->why);
    int when_ready = call->group->setup && session_is_running(call->group);
    if (!packed || !fields_choice(call->body, "on", (const char *[]){"bar", "ready", NULL}, &when_ready, &call->why))
        return NULL;
    const int64_t earliest_frame = session_begin_request(call->group);
    programme_prepare(call->group, when_ready ? packed : NULL);
    if (when_ready) {
        session_changed(call->group);
        return status_of_session(call->group);
    }
    return finish(call, session_choose_song(call->group, &packed->shape, earliest_frame));
}
