/* The API's calls on one speaker. */
#include <string.h>

#include "server/api.h"
#include "server/speaker_socket.h"
#include "server/status.h"
#include "server/store.h"

speaker *api_find_speaker(const session *group, const char *id, failure *why) {
    for (int i = 0; strlen(id) == SPEAKER_ID_DIGITS && i < group->seat_count; i++)
        if (strncmp(group->seated[i]->identity.text, id, SPEAKER_ID_DIGITS) == 0) return group->seated[i];
    failure_set(why, "%s has no speaker with the id %s", group->name, id);
    return NULL;
}

json_t *api_change_speaker(api_call *call) {
    if (!wire_read_settings(call->body, &call->target->settings, &call->why)) return NULL;
    speaker_socket_notify(call->target);
    store_soon();
    return status_of_speaker(call->target);
}
