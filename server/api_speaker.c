/* The API's calls on one speaker. */
#include <string.h>

#include "os/text.h"
#include "server/api.h"
#include "server/exhibit/api_exhibit.h"
#include "server/roster.h"
#include "server/speaker_socket.h"
#include "server/status.h"
#include "json/fields.h"

speaker *api_find_speaker(const session *group, const char *id, failure *why) {
    for (int i = 0; strlen(id) == SPEAKER_ID_DIGITS && i < group->seat_count; i++)
        if (strncmp(group->seated[i]->identity.text, id, SPEAKER_ID_DIGITS) == 0) return group->seated[i];
    failure_set(why, "%s has no speaker with the id %s", group->name, id);
    return NULL;
}

/* A seat comes before a name, since guests choose their names, and a listed speaker's name before a guest's. */
json_t *api_look_up_speaker(api_call *call) {
    const session *group = call->group;
    const char *who = fields_text(call->body, "speaker");
    const speaker *found = NULL;
    int seat, matches = 0;
    if (text_to_int(who, 1, group->seat_count, &seat)) return status_of_speaker(group->seated[seat - 1]);
    for (int i = 0; i < group->seat_count; i++) {
        const speaker *seated = group->seated[i];
        const bool by_id =
            strlen(who) == SPEAKER_ID_DIGITS && strncmp(seated->identity.text, who, SPEAKER_ID_DIGITS) == 0;
        if (!by_id && strcmp(seated->name, who) != 0) continue;
        if (by_id || seated->listed) return status_of_speaker(seated);
        found = seated;
        matches++;
    }
    if (matches == 1) return status_of_speaker(found);
    failure_set(&call->why,
                matches ? "several speakers are called \"%s\"; give the seat"
                        : "no speaker has the seat, name or id \"%s\"",
                who);
    return NULL;
}

json_t *api_change_speaker(api_call *call) {
    int seat = call->target->seat;
    if (!fields_int(call->body, "seat", 1, call->group->seat_count, &seat, &call->why) ||
        !speaker_change(&(speaker){0}, call->body, &call->why) || !api_save_name(call))
        return NULL;
    if (call->target->listed) json_object_del(call->body, "name");
    speaker_change(call->target, call->body, &call->why);
    call->target->set_by_host = true;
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
