/* The API's calls on one speaker. */
#include <string.h>

#include "server/api.h"
#include "server/roster.h"
#include "server/speaker_socket.h"
#include "server/status.h"
#include "song/fields.h"

speaker *api_find_speaker(const session *group, const char *id, failure *why) {
    for (int i = 0; strlen(id) == SPEAKER_ID_DIGITS && i < group->seat_count; i++)
        if (strncmp(group->seated[i]->identity.text, id, SPEAKER_ID_DIGITS) == 0) return group->seated[i];
    failure_set(why, "%s has no speaker with the id %s", group->name, id);
    return NULL;
}

json_t *api_change_speaker(api_call *call) {
    int seat = call->target->seat;
    if (!fields_int(call->body, "seat", 1, call->group->seat_count, &seat, &call->why) ||
        !speaker_change(call->target, call->body, &call->why))
        return NULL;
    if (seat != call->target->seat) roster_swap(call->target, seat);
    roster_changed(call->target);
    return status_of_speaker(call->target);
}

json_t *api_identify_speaker(api_call *call) {
    call->target->identify_frame = session_earliest_frame(call->group);
    speaker_socket_notify(call->target);
    return status_of_speaker(call->target);
}

json_t *api_remove_speaker(api_call *call) {
    roster_remove(call->target);
    return json_object();
}
