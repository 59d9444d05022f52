/* The config as a whole, the time, and what the staff page needs. */
#include "server/exhibit/api_exhibit.h"

#include <string.h>

#include "os/log.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/exhibit.h"
#include "server/exhibit/health.h"
#include "server/exhibit/listing.h"
#include "server/exhibit/wall_time.h"
#include "server/guard.h"
#include "server/roll.h"
#include "server/store.h"
#include "json/fields.h"

static const double EARLIEST_S = 1e9, LATEST_S = 4e9;

static json_t *text_or_null(const char *text) { return text ? json_text_line("%s", text) : json_null(); }

json_t *api_get_exhibit(api_call *call) {
    (void)call;
    const config *whole = config_file_current();
    json_t *hooks = json_array();
    for (int event = 0; event < HOOK_COUNT; event++)
        if (whole->hooks[event]) json_array_append_new(hooks, json_string(HOOK_NAMES[event]));
    return json_pack("{so so so sf so so? ss so}", "path", text_or_null(config_file_path()), "error",
                     text_or_null(config_file_error()), "unsaved", text_or_null(config_file_unsaved()),
                     "volume_ceiling", whole->volume_ceiling, "hooks", hooks, "osc_port",
                     whole->osc.port ? json_integer(whole->osc.port) : NULL, "staff_key", guard_staff_key(), "time",
                     wall_time_describe());
}

json_t *api_export_config(api_call *call) {
    json_t *root = json_pack("{si}", "version", CONFIG_VERSION);
    json_object_update(root, config_file_current()->root);
    char *text = config_print(root);
    json_decref(root);
    http_send(call->request, (http_answer){HTTP_STATUS_OK, "application/json", NULL, text, strlen(text), text, NULL});
    return json_null();
}

json_t *api_restore_config(api_call *call) {
    const blob *text = &call->request->body.content;
    json_t *ignored = json_array();
    json_t *answer = config_file_restore(text->size ? text->bytes : "", text->size, ignored, &call->why)
                         ? api_get_exhibit(call)
                         : NULL;
    json_object_set_new(answer, "ignored", ignored);
    return answer;
}

json_t *api_reload_config(api_call *call) {
    exhibit_reload();
    if (config_file_error())
        failure_set(&call->why, "%s%s", config_file_error(),
                    strstr(config_file_error(), "no song") ? "; it is read again once any new songs are imported" : "");
    return config_file_error() ? NULL : api_get_exhibit(call);
}

json_t *api_set_time(api_call *call) {
    double unix_s = 0;
    if (!fields_number(call->body, "unix_s", EARLIEST_S, LATEST_S, &unix_s, &call->why)) return NULL;
    wall_time_set(unix_s);
    store_soon();
    json_t *time = wall_time_describe();
    log_line("the host has set the time to %s", fields_text(time, "local"));
    return time;
}

static json_t *describe_health(const roll_line *line, char *const layer_names[]) {
    (void)layer_names;
    const speaker_report *report = &line->seen.report;
    return json_pack("{ss so? sb ss? so? si}", "name", line->seen.name, "id",
                     line->is_missing ? NULL : listing_id_of(&line->seen), "healthy", !line->problem, "problem",
                     line->problem, "uncertainty_us", report->has_clock ? json_real(report->uncertainty_us) : NULL,
                     "underruns", report->underruns);
}

json_t *api_get_health(api_call *call) {
    json_t *problems = health_problems(), *sessions = json_array();
    roll *first = roll_of_health();
    for (roll *each = first; each; each = each->next) {
        const session *group = session_find(each->session_name);
        json_array_append_new(sessions, json_pack("{ss sf sb ss so}", "name", group->name, "volume",
                                                  group->faders.volume, "muted", group->faders.muted, "state",
                                                  opening_state(group), "speakers", each->list = json_array()));
    }
    json_t *health =
        json_pack("{sb so so sf so}", "ok", !json_array_size(problems), "problems", problems, "time",
                  wall_time_describe(), "volume_ceiling", config_file_current()->volume_ceiling, "sessions", sessions);
    return roll_answer(call->request, health, first, describe_health);
}

json_t *api_set_volume(api_call *call) {
    mix *faders = &call->group->faders;
    if (!mix_read_master(call->body, faders, &call->why)) return NULL;
    session_changed(call->group);
    return json_pack("{sf sb}", "volume", faders->volume, "muted", faders->muted);
}
