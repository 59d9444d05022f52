/* The commands on sessions, their faders and their music. */
#include <strings.h>

#include "server/api/events.h"
#include "server/api/handlers.h"
#include "server/api/speaker_list.h"
#include "server/api/status.h"
#include "server/exhibit/opening.h"
#include "server/http/public_url.h"
#include "server/session/mix.h"
#include "server/session/roster.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"
#include "server/speakers/speakers.h"

json_t *api_get_server(api_call *call) {
    (void)call;
    return json_pack("{ss sI ss so sb}", "version", TUTTI_VERSION, "epoch", (json_int_t)sessions_epoch(), "url",
                     public_url_root(), "other_urls", public_url_others(), "may_be_behind_nat",
                     public_url_may_be_behind_nat());
}

json_t *api_change_server(api_call *call) {
    if (!public_url_choose(fields_text(call->body, "url"), &call->why))
        return REFUSE(call, NULL, "\"url\": %s", call->why.text);
    for (int i = 0; i < session_count(); i++) {
        const session_event event = {.kind = SESSION_CHANGED, .session = session_at(i), .now = call->now};
        speakers_follow_session(&event);
        events_follow_session(&event);
    }
    return api_get_server(call);
}

json_t *api_list_sessions(api_call *call) {
    json_t *sessions = json_array();
    for (int i = 0; i < session_count(); i++)
        if (!session_is_hidden(session_at(i), call->now))
            json_array_append_new(sessions, status_of_session(session_at(i), call->now));
    return json_pack("{so}", "sessions", sessions);
}

json_t *api_make_session(api_call *call) {
    const char *name = fields_text(call->body, "name");
    struct session *session = session_find(name, call->now);
    if (session && session_is_room(session)) return REFUSE(call, NULL, "%s is the code of a room", name);
    if (!session && !(session = session_make(name, true, call->now, &call->why))) return NULL;
    session_set_permanent(session, true, call->now);
    return status_of_session(session, call->now);
}

json_t *api_get_session(api_call *call) {
    json_t *status = status_of_session(call->session, call->now);
    speaker_list *seats = speaker_list_of_seats(call->session, call->now);
    json_object_set_new(status, "speakers", seats->list = json_array());
    return speaker_list_answer(call->request, status, seats, status_of_row);
}

json_t *api_change_session(api_call *call) {
    struct session *session = call->session;
    int mode = (int)roster_mode(session);
    bool locked = roster_is_locked(session);
    if (!fields_choice(call->body, "mode", SEAT_MODE_NAMES, &mode, &call->why) ||
        !fields_flag(call->body, "locked", &locked, &call->why) || !mix_check_master(call->body, &call->why) ||
        !api_save_mode(call))
        return NULL;
    mix_change_master(session, call->body, call->now, &call->why);
    roster_set_mode(session, (seat_mode)mode, call->now);
    roster_set_locked(session, locked, call->now);
    return status_of_session(session, call->now);
}

json_t *api_set_volume(api_call *call) {
    if (!mix_change_master(call->session, call->body, call->now, &call->why)) return NULL;
    return json_pack("{sf sb}", "volume", mix_volume(call->session), "muted", mix_is_muted(call->session));
}

json_t *api_change_layer(api_call *call) {
    return mix_change_layer(call->session, call->body, call->now, &call->why)
               ? status_of_session(call->session, call->now)
               : NULL;
}

json_t *api_follow(api_call *call) {
    if (!call->request) return REFUSE(call, NULL, "events need HTTP");
    return events_follow(call->request, call->session, call->now, &call->why) ? json_null() : NULL;
}

json_t *api_end_session(api_call *call) {
    const char *name = session_name(call->session);
    const char *cause = roster_count(call->session)              ? "it has speakers"
                        : exhibit_of(call->session)->setup       ? "the config names it"
                        : strcasecmp(name, DEFAULT_SESSION) == 0 ? "it is the default session"
                                                                 : NULL;
    if (cause) return REFUSE(call, "session_in_use", "%s cannot be ended: %s", name, cause);
    session_end(call->session, call->now);
    return json_object();
}

json_t *api_describe_outcome(api_call *call, frame_time frame) {
    if (frame == REQUEST_REFUSED) return NULL;
    json_t *status = status_of_session(call->session, call->now);
    json_object_set_new(status, "in_seconds", wire_seconds(frame - call->now));
    return status;
}

json_t *api_play(api_call *call) {
    const frame_time frame = transport_play(call->session, call->now, &call->why);
    if (frame != REQUEST_REFUSED) opening_note_wish(call->session, true, call->now);
    return api_describe_outcome(call, frame);
}

json_t *api_stop(api_call *call) {
    const frame_time frame = transport_stop(call->session, call->now, &call->why);
    if (frame != REQUEST_REFUSED) opening_note_wish(call->session, false, call->now);
    return api_describe_outcome(call, frame);
}

json_t *api_switch(api_call *call) {
    int point = SWITCH_ON_BAR;
    if (!fields_choice(call->body, "on", SWITCH_POINT_NAMES, &point, &call->why)) return NULL;
    return api_describe_outcome(call, transport_switch(call->session, fields_text(call->body, "arrangement"),
                                                       (switch_point)point, call->now, &call->why));
}

json_t *api_hold(api_call *call) {
    bool holds = false;
    if (!fields_flag(call->body, "hold", &holds, &call->why)) return NULL;
    return api_describe_outcome(call, transport_hold(call->session, holds, call->now, &call->why));
}

json_t *api_choose_song(api_call *call) {
    const song *packed = api_find_song(call, fields_text(call->body, "song"));
    int when_ready = exhibit_of(call->session)->setup && transport_is_playing(call->session);
    if (!packed || !fields_choice(call->body, "on", (const char *[]){"bar", "ready", NULL}, &when_ready, &call->why))
        return NULL;
    if (!when_ready)
        return api_describe_outcome(call, transport_choose_song(call->session, packed, call->now, &call->why));
    transport_stop_holding(call->session, call->now);
    song_supply_fetch_and_play(call->session, packed, call->now);
    return status_of_session(call->session, call->now);
}
