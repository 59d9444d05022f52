/* The commands that start, list, pass on and end rooms. */
#include "server/api/handlers.h"
#include "server/http/connection_limits.h"
#include "server/rooms/rooms.h"
#include "server/session/roster.h"
#include "server/speakers/speakers.h"

json_t *api_start_room(api_call *call) {
    if (!rooms_are_open()) return REFUSE(call, "rooms_off", "this server has no rooms; it needs --rooms open");
    hash key;
    const room *made = rooms_start(connection_address(call->request->connection), &key, call->now, &call->why);
    return made ? json_pack("{ss ss}", "session", session_name(made->session), "key", key.text) : NULL;
}

json_t *api_list_rooms(api_call *call) {
    (void)call;
    json_t *rooms = json_array();
    for (int i = 0; i < rooms_count(); i++)
        json_array_append_new(rooms, json_pack("{ss si}", "session", session_name(rooms_at(i)->session),
                                               "speaker_count", roster_count(rooms_at(i)->session)));
    return json_pack("{so}", "rooms", rooms);
}

static bool check_room(api_call *call) {
    return room_of(call->session) || FAIL_AS(&call->why, "not_found", "%s is not a room", session_name(call->session));
}

json_t *api_end_room(api_call *call) {
    if (!check_room(call)) return NULL;
    session_end(call->session, call->now);
    return json_object();
}

json_t *api_pass_room_on(api_call *call) {
    if (!check_room(call)) return NULL;
    if (!call->speaker->is_phone || call->speaker->away || !call->speaker->socket)
        return REFUSE(call, "cannot_host", "%s is not a phone that is connected", call->speaker->name);
    const hash key = room_offer_key(room_of(call->session), call->now);
    speakers_send_key(call->speaker, &key);
    return json_object();
}
