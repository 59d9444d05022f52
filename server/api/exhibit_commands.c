/* The config as a whole, the time, and what the staff page needs. */
#include <string.h>

#include "os/log.h"
#include "server/api/handlers.h"
#include "server/api/speaker_list.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/fault_log.h"
#include "server/exhibit/groups.h"
#include "server/exhibit/listed_settings.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/opening.h"
#include "server/http/keys.h"
#include "server/library/rescan.h"
#include "server/session/mix.h"

static const double EARLIEST_S = 1e9, LATEST_S = 4e9;

static json_t *text_or_null(const char *text) { return text ? json_text_line("%s", text) : json_null(); }

json_t *api_name_edit(json_t *answer) {
    if (config_file_last_edit()) json_object_set_new(answer, "edit", json_string(config_file_last_edit()));
    return answer;
}

json_t *api_finish_edit(api_call *call, json_t *draft, bool ok, json_t *(*answer)(api_call *call)) {
    if (!ok) json_decref(draft);
    return ok && config_file_edit(draft, &call->why) ? api_name_edit(answer(call)) : NULL;
}

json_t *api_get_exhibit(api_call *call) {
    const config *whole = config_file_current();
    json_t *hooks = json_array();
    for (int event = 0; event < HOOK_COUNT; event++)
        if (whole->hooks[event]) json_array_append_new(hooks, json_string(HOOK_NAMES[event]));
    json_t *answer = json_pack(
        "{ss? so so so sf so so? so}", "time_zone", whole->time_zone, "path", text_or_null(config_file_path()), "error",
        text_or_null(config_file_error() ? config_file_error()->text : NULL), "unsaved",
        text_or_null(config_file_unsaved()), "volume_ceiling", whole->volume_ceiling, "hooks", hooks, "osc_port",
        whole->osc.port ? json_integer(whole->osc.port) : NULL, "time", wall_time_describe());
    return call->request ? keys_add_secret(answer, &call->request->shown, "staff_key", keys_staff()) : answer;
}

json_t *api_change_exhibit(api_call *call) {
    const char *zone = fields_text(call->body, "time_zone");
    json_t *draft = config_file_draft(&call->why);
    json_object_set_new(draft, "time_zone", json_string(zone));
    return api_finish_edit(call, draft, draft && config_check_zone(zone, &call->why), api_get_exhibit);
}

json_t *api_undo_edit(api_call *call) {
    if (!json_is_string(json_object_get(call->body, "edit"))) return REFUSE(call, NULL, "\"edit\" must be text");
    return config_file_undo(fields_text(call->body, "edit"), &call->why) ? api_name_edit(api_get_exhibit(call)) : NULL;
}

json_t *api_export_config(api_call *call) {
    json_t *root = json_pack("{si}", "version", CONFIG_VERSION);
    json_object_update_new(root, json_deep_copy(config_file_current()->root));
    listed_settings_export(root, call->now);
    char *text = config_print(root);
    json_decref(root);
    http_send(call->request, (http_answer){HTTP_OK, "application/json", NULL, text, strlen(text), text, NULL});
    return json_null();
}

json_t *api_restore_config(api_call *call) {
    const blob *text = &call->request->body.content;
    json_t *ignored = json_array();
    json_t *answer = config_file_restore(text->size ? text->bytes : "", text->size, ignored, &call->why)
                         ? api_name_edit(api_get_exhibit(call))
                         : NULL;
    json_object_set_new(answer, "ignored", ignored);
    return answer;
}

json_t *api_reload_config(api_call *call) {
    rescan_start();
    config_file_reload();
    const failure *error = config_file_error();
    if (!error) return api_name_edit(api_get_exhibit(call));
    return REFUSE(call, error->code, "%s%s", error->text,
                  failure_is(error, "unknown_song") ? "; it is read again once any new songs are imported" : "");
}

json_t *api_set_time(api_call *call) {
    double unix_s = 0;
    if (!fields_number(call->body, "unix_s", EARLIEST_S, LATEST_S, &unix_s, &call->why)) return NULL;
    wall_time_set(unix_s);
    for (int i = 0; i < session_count(); i++) session_report(session_at(i), SESSION_SET, NULL, call->now);
    json_t *time = wall_time_describe();
    log_line("the host has set the time to %s", fields_text(time, "local"));
    return time;
}

static json_t *describe_health(const speaker_row *line, char *const layer_names[]) {
    (void)layer_names;
    const speaker_report *report = &line->seen.report;
    return json_pack("{ss sb sb so? sb ss? ss? so? si}", "name", line->seen.name, "counts", health_counts(&line->seen),
                     "connected", !line->is_missing && !line->seen.away, "id",
                     line->is_missing ? NULL : listed_id_of(&line->seen), "healthy", !line->problem, "problem",
                     line->problem, "problem_code", line->problem_code, "uncertainty_us",
                     report->has_clock ? json_real(report->uncertainty_us) : NULL, "underruns", report->underruns);
}

json_t *api_get_health(api_call *call) {
    json_t *problems = health_problems(call->now), *sessions = json_array();
    speaker_list *first = speaker_list_of_health(call->now);
    for (speaker_list *each = first; each; each = each->next) {
        const struct session *session = session_find(each->session_name, call->now);
        json_array_append_new(sessions,
                              json_pack("{ss so sb so? sf sb ss so}", "name", session_name(session), "groups",
                                        groups_describe(session), "permanent", session_is_permanent(session),
                                        "hours_change", opening_describe_change(session), "volume", mix_volume(session),
                                        "muted", mix_is_muted(session), "state", opening_state(session, call->now),
                                        "speakers", each->list = json_array()));
    }
    json_t *health =
        json_pack("{sb so so sf so}", "ok", !json_array_size(problems), "problems", problems, "time",
                  wall_time_describe(), "volume_ceiling", config_file_current()->volume_ceiling, "sessions", sessions);
    return speaker_list_answer(call->request, health, first, describe_health);
}

json_t *api_change_group(api_call *call) {
    if (!groups_change(call->session, call->body, call->now, &call->why)) return NULL;
    return json_pack("{so}", "groups", groups_describe(call->session));
}

json_t *api_get_faults(api_call *call) {
    (void)call;
    return json_pack("{so}", "faults", fault_log_describe());
}
