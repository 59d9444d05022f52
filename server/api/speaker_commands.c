/* The commands on one speaker. */
#include <string.h>

#include "os/text.h"
#include "server/api/handlers.h"
#include "server/api/status.h"
#include "server/exhibit/opening.h"
#include "server/session/guests.h"
#include "server/session/roster.h"
#include "server/speakers/speakers.h"

speaker *api_find_speaker(const struct session *session, const char *id, failure *why) {
    for (int i = 0; strlen(id) == SPEAKER_ID_DIGITS && i < roster_count(session); i++)
        if (strncmp(roster_at(session, i)->identity.text, id, SPEAKER_ID_DIGITS) == 0) return roster_at(session, i);
    failure_set(why, "that speaker is not in %s; it may have left", session_name(session));
    return NULL;
}

/* A seat comes before a name, since guests choose their names, and a listed speaker's name before a guest's. */
const speaker *api_resolve_speaker(api_call *call) {
    const struct session *session = call->session;
    const char *who = fields_text(call->body, "speaker");
    const speaker *found = NULL;
    int seat, matches = 0;
    if (text_to_int(who, 1, roster_count(session), &seat)) return roster_at(session, seat - 1);
    for (int i = 0; i < roster_count(session); i++) {
        const speaker *seated = roster_at(session, i);
        const bool by_id =
            strlen(who) == SPEAKER_ID_DIGITS && strncmp(seated->identity.text, who, SPEAKER_ID_DIGITS) == 0;
        if (!by_id && strcmp(seated->name, who) != 0) continue;
        if (by_id || seated->listed) return seated;
        found = seated;
        matches++;
    }
    if (matches > 1) failure_set_as(&call->why, "ambiguous", "several speakers are called \"%s\"; give the seat", who);
    if (!matches) failure_set_as(&call->why, "unknown_speaker", "no speaker has the seat, name or id \"%s\"", who);
    return matches == 1 ? found : NULL;
}

json_t *api_look_up_speaker(api_call *call) {
    const speaker *found = api_resolve_speaker(call);
    return found ? status_of_speaker(found, call->now) : NULL;
}

json_t *api_change_speaker(api_call *call) {
    int seat = call->speaker->seat;
    if (!fields_int(call->body, "seat", 1, roster_count(call->session), &seat, &call->why) ||
        !guests_check_change(call->body, &call->why) || !api_save_listed(call))
        return NULL;
    if (call->speaker->listed) json_object_del(call->body, "name");
    if (seat != call->speaker->seat) roster_swap(call->speaker, seat, call->now);
    roster_change(call->speaker, call->body, true, call->now, &call->why);
    return status_of_speaker(call->speaker, call->now);
}

json_t *api_identify_speaker(api_call *call) {
    roster_identify(call->speaker, opening_wake(call->session, call->now), call->now);
    return status_of_speaker(call->speaker, call->now);
}

json_t *api_remove_speaker(api_call *call) {
    speakers_dismiss(call->speaker, call->now);
    return json_object();
}
