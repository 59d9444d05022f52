#include "server/api.h"

#include <stdlib.h>
#include <sys/param.h>

#include "os/text.h"
#include "server/exhibit/api_exhibit.h"
#include "server/exhibit/config.h"
#include "server/guard.h"
#include "server/race/api_race.h"
#include "server/router.h"
#include "server/songs/api_songs.h"
#include "json/fields.h"

#define SESSION "/api/sessions/*"

typedef struct {
    const char *method, *pattern;
    api_handler *handler;
    const char *keys[10]; /* that the body may have */
    int required;         /* how many of the first keys it must have */
} route;

static const route ROUTES[] = {
    {"GET", "/api/server", api_get_server, {0}, 0},
    {"GET", "/api/songs", api_list_songs, {0}, 0},
    {"GET", "/api/songs/*", api_get_song, {0}, 0},
    {"DELETE", "/api/songs/*", api_remove_song, {0}, 0},
    {"POST", "/api/songs/*/edits", api_edit_song, {"edits"}, 1},
    {"GET", "/api/songs/*/waveforms/*", api_get_waveform, {0}, 0},
    {"POST", "/api/songs/*/audition", api_audition, {"speakers", "seat", "mode", "arrangement", "from_seconds"}, 2},
    {"POST", "/api/uploads", api_begin_upload, {"name", "bytes", "replaces"}, 2},
    {"DELETE", "/api/uploads/*", api_cancel_upload, {0}, 0},
    {"POST", "/api/uploads/*/files", api_add_upload_file, {"path"}, 1},
    {"POST", "/api/uploads/*/bytes", api_add_upload_bytes, {0}, 0},
    {"POST", "/api/uploads/*/import", api_import_upload, {0}, 0},
    {"GET", "/api/import", api_get_import, {0}, 0},
    {"DELETE", "/api/import", api_cancel_import, {0}, 0},
    {"GET", "/api/sessions", api_list_sessions, {0}, 0},
    {"POST", "/api/sessions", api_make_session, {"name"}, 1},
    {"GET", SESSION, api_get_session, {0}, 0},
    {"PATCH", SESSION, api_change_session, {"mode", "volume", "muted", "locked"}, 0},
    {"DELETE", SESSION, api_end_session, {0}, 0},
    {"POST", SESSION "/play", api_play, {0}, 0},
    {"POST", SESSION "/stop", api_stop, {0}, 0},
    {"POST", SESSION "/switch", api_switch, {"arrangement", "on"}, 1},
    {"POST", SESSION "/song", api_choose_song, {"song", "on"}, 1},
    {"PATCH", SESSION "/mix", api_change_layer, {"layer", "level", "muted", "solo"}, 1},
    {"GET", SESSION "/events", api_follow, {0}, 0},
    {"PATCH", SESSION "/speakers/*", api_change_speaker, {"name", "seat", "volume", "muted", "trim_ms"}, 0},
    {"DELETE", SESSION "/speakers/*", api_remove_speaker, {0}, 0},
    {"POST", SESSION "/speakers/*/identify", api_identify_speaker, {0}, 0},
    {"POST", SESSION "/find", api_look_up_speaker, {"speaker"}, 1},
    {"PATCH", SESSION "/volume", api_set_volume, {"volume", "muted"}, 0},
    {"GET", "/api/health", api_get_health, {0}, 0},
    {"GET", "/api/exhibit", api_get_exhibit, {0}, 0},
    {"GET", "/api/exhibit/file", api_export_config, {0}, 0},
    {"POST", "/api/exhibit/file", api_restore_config, {0}, 0},
    {"POST", "/api/exhibit/reload", api_reload_config, {0}, 0},
    {"POST", "/api/time", api_set_time, {"unix_s"}, 1},
    {"GET", SESSION "/plan", api_get_plan, {0}, 0},
    {"POST", SESSION "/plan", api_list_speaker, {"speaker", "position"}, 1},
    {"PATCH",
     SESSION "/plan/*",
     api_change_listed,
     {"output", "name", "speaker", "layers", "position", "gain_db", "delay_ms", "polarity", "high_pass_hz"},
     0},
    {"DELETE", SESSION "/plan/*", api_unlist_speaker, {0}, 0},
    {"POST", SESSION "/speakers/*/test", api_test_speaker, {"signal", "output"}, 1},
    {"DELETE", SESSION "/test", api_end_test, {0}, 0},
    {"POST", SESSION "/effects", api_play_effect, {"effect", "position", "path", "seconds"}, 1},
    {"GET", SESSION "/race", api_get_race, {0}, 0},
    {"PATCH", SESSION "/race", api_change_race, {"laps", "difficulty", "cars", "players", "track", "repeat"}, 0},
    {"POST", SESSION "/race/open", api_open_race, {0}, 0},
    {"POST", SESSION "/race/start", api_start_race, {0}, 0},
    {"POST", SESSION "/race/abort", api_abort_race, {0}, 0},
    {"POST", SESSION "/race/close", api_close_race, {0}, 0},
    {"POST", SESSION "/race/ticket", api_make_race_ticket, {0}, 0},
    {"PATCH", SESSION "/race/speakers/*", api_change_racer, {"screen", "drives", "place"}, 0},
    {"GET", SESSION "/race/leaderboard", api_get_leaderboard, {0}, 0},
    {"DELETE", SESSION "/race/leaderboard", api_clear_leaderboard, {0}, 0},
};

size_t api_body_limit(const char *path) {
    if (strcmp(path, "/api/exhibit/file") == 0) return CONFIG_MAX_BYTES;
    return MAX(api_songs_body_limit(path), MAX_SPEAKER_MESSAGE_BYTES);
}

static const route *find_route(const char *method, const char *path, route_match *match, api_call *call) {
    call->status = HTTP_STATUS_NOT_FOUND;
    for (const route *r = ROUTES; r < ROUTES + sizeof ROUTES / sizeof *ROUTES; r++) {
        if (!router_match(r->pattern, path, match)) continue;
        if (strcmp(r->method, method) == 0) return r;
        call->status = HTTP_STATUS_METHOD_NOT_ALLOWED;
    }
    if (call->status == HTTP_STATUS_NOT_FOUND)
        failure_set(&call->why, "the API has no %s", path);
    else
        failure_set(&call->why, "%s does not take %s", path, method);
    return NULL;
}

static bool find_subjects(const route *chosen, const route_match *match, api_call *call) {
    const char *session_name = match->names[0];
    call->status = HTTP_STATUS_NOT_FOUND;
    call->item = match->names[1];
    if (strncmp(chosen->pattern, SESSION, strlen(SESSION)) != 0) return true;
    if (!(call->group = session_find(session_name)))
        return FAIL(&call->why, "there is no session called \"%s\"", session_name);
    return !strstr(chosen->pattern, "/speakers/") ||
           (call->target = api_find_speaker(call->group, call->item, &call->why));
}

/* Takes over `body`, which is NULL if it could not be parsed. */
static json_t *call_handler(const route *chosen, json_t *body, api_call *call) {
    call->status = HTTP_STATUS_BAD_REQUEST;
    call->body = body;
    const bool ok = (body && fields_check_keys(body, chosen->keys, chosen->required, &call->why)) ||
                    FAIL(&call->why, "the body: %s", call->why.text);
    json_t *answer = ok ? chosen->handler(call) : NULL;
    json_decref(body);
    return answer;
}

void api_route(http_request *request) {
    route_match match;
    api_call call = {.request = request};
    const route *chosen = find_route(request->method, request->path, &match, &call);
    const bool for_staff = chosen && (chosen->handler == api_get_health || chosen->handler == api_set_volume);
    if (!guard_admit(request, for_staff ? ROLE_STAFF : ROLE_HOST)) return;
    json_t *answer = NULL;
    if (chosen && find_subjects(chosen, &match, &call)) {
        const blob *text = &request->body.content;
        const bool is_json =
            text->size && chosen->handler != api_add_upload_bytes && chosen->handler != api_restore_config;
        answer =
            call_handler(chosen, is_json ? json_text_parse(text->bytes, text->size, &call.why) : json_object(), &call);
    }
    if (!answer)
        http_send_error(request, call.status, "%s", call.why.text);
    else if (!json_is_null(answer))
        http_send_json(request, HTTP_STATUS_OK, answer);
}

json_t *api_perform(const char *method, const char *path, const json_t *body, failure *why) {
    route_match match;
    api_call call = {0};
    char *whole = text_format("/api/%s", path);
    const route *chosen = find_route(method, whole, &match, &call);
    free(whole);
    const bool ok = chosen && find_subjects(chosen, &match, &call) &&
                    (chosen->handler != api_follow || FAIL(&call.why, "events need HTTP"));
    json_t *answer = ok ? call_handler(chosen, body ? json_deep_copy(body) : json_object(), &call) : NULL;
    *why = call.why;
    return answer;
}
