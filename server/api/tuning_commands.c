/* Tune the room, and Keep in tune. */
#include <stdio.h>
#include <string.h>

#include "server/api/handlers.h"
#include "server/session/roster.h"
#include "server/tuning/tuning_saved.h"
#include "server/tuning/tuning_status.h"

static bool read_client(api_call *call, tuning_microphone *microphone) {
    const char *client = fields_text(call->body, "client");
    if (!*client || strlen(client) > TUNING_MAX_CLIENT_BYTES || client[strspn(client, "0123456789abcdef")])
        return FAIL(&call->why, "\"client\" must be 1 to %d lower-case hexadecimal digits", TUNING_MAX_CLIENT_BYTES);
    *microphone = (tuning_microphone){.kind = MICROPHONE_CLIENT};
    snprintf(microphone->client, sizeof microphone->client, "%s", client);
    return true;
}

/* A listed one comes first, since any guest may say that it has one. */
static const speaker *find_any_microphone(const struct session *session) {
    const speaker *found = NULL;
    for (int i = 0; i < roster_count(session); i++) {
        const speaker *seated = roster_at(session, i);
        if (seated->report.has_microphone && !seated->away && (!found || (seated->listed && !found->listed)))
            found = seated;
    }
    return found;
}

static bool read_microphone(api_call *call, tuning_microphone *microphone) {
    if (json_object_get(call->body, "client"))
        return read_client(call, microphone) && tuning_read_position(call->body, microphone, &call->why);
    const bool is_named = json_object_get(call->body, "speaker");
    const speaker *holder = is_named ? api_resolve_speaker(call) : find_any_microphone(call->session);
    if (is_named && !holder) return false;
    if (!holder || !holder->report.has_microphone)
        return FAIL_AS(
            &call->why, "no_microphone",
            "%s has %s microphone; start tutti-speaker with --microphone, or use the console or `tutti calibrate`",
            holder ? holder->name : "no speaker", holder ? "no" : "a");
    *microphone = (tuning_microphone){.kind = MICROPHONE_SPEAKER, .identity = holder->identity};
    return tuning_read_position(call->body, microphone, &call->why);
}

json_t *api_get_tuning(api_call *call) { return tuning_status(call->session, call->now); }

json_t *api_tune(api_call *call) {
    tuning_microphone microphone;
    tuning_wishes wishes = {0};
    return fields_flag(call->body, "dry_run", &wishes.is_dry, &call->why) &&
                   fields_flag(call->body, "levels", &wishes.for_levels, &call->why) &&
                   read_microphone(call, &microphone) &&
                   tuning_start(call->session, &microphone, wishes, call->now, &call->why)
               ? api_get_tuning(call)
               : NULL;
}

json_t *api_cancel_tuning(api_call *call) {
    tuning_cancel(call->session, call->now);
    return api_get_tuning(call);
}

json_t *api_keep_in_tune(api_call *call) {
    tuning_microphone microphone = {0};
    bool keeps = false;
    if (!fields_flag(call->body, "keep", &keeps, &call->why) || (keeps && !read_microphone(call, &microphone)))
        return NULL;
    tuning_keep(call->session, &microphone, call->now);
    return api_get_tuning(call);
}

json_t *api_undo_tuning(api_call *call) {
    return tuning_undo(call->session, call->now, &call->why) ? api_get_tuning(call) : NULL;
}

json_t *api_leave_out(api_call *call) {
    bool is_left_out = false;
    if (!fields_flag(call->body, "left_out", &is_left_out, &call->why)) return NULL;
    tuning_leave_out(call->speaker, is_left_out, call->now);
    return api_get_tuning(call);
}

json_t *api_report_heard(api_call *call) {
    tuning_microphone microphone;
    if (!read_client(call, &microphone) ||
        !tuning_take_report(call->session, &microphone, call->body, call->now, &call->why))
        return NULL;
    return json_pack("{so? sb}", "listen", tuning_task_for(call->session, &microphone, call->now), "keeps",
                     tuning_is_kept_by(call->session, &microphone));
}
