#include "server/api.h"

#include <string.h>

#include "server/guard.h"
#include "server/race/api_race.h"
#include "server/router.h"
#include "server/songs/api_songs.h"
#include "song/fields.h"

#define SESSION "/api/sessions/*"

typedef struct {
    const char *method, *pattern;
    api_handler *handler;
    const char *keys[8]; /* that the body may have */
    int required;        /* how many of the first keys it must have */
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
    {"POST", SESSION "/song", api_choose_song, {"song"}, 1},
    {"PATCH", SESSION "/mix", api_change_layer, {"layer", "level", "muted", "solo"}, 1},
    {"GET", SESSION "/events", api_follow, {0}, 0},
    {"PATCH", SESSION "/speakers/*", api_change_speaker, {"name", "seat", "volume", "muted", "trim_ms"}, 0},
    {"DELETE", SESSION "/speakers/*", api_remove_speaker, {0}, 0},
    {"POST", SESSION "/speakers/*/identify", api_identify_speaker, {0}, 0},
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

static bool find_subjects(const route_match *match, api_call *call) {
    const char *session_name = match->names[0], *speaker_id = match->names[1];
    if (*session_name && !(call->group = session_find(session_name)))
        return FAIL(&call->why, "there is no session called \"%s\"", session_name);
    return !*speaker_id || (call->target = api_find_speaker(call->group, speaker_id, &call->why));
}

static json_t *call_route(const route *chosen, const route_match *match, const blob *body, api_call *call) {
    call->status = HTTP_STATUS_NOT_FOUND;
    if (strncmp(chosen->pattern, SESSION, strlen(SESSION)) == 0 && !find_subjects(match, call)) return NULL;
    call->status = HTTP_STATUS_BAD_REQUEST;
    if (chosen->handler == api_add_upload_bytes) return chosen->handler(call);
    call->body = body->size ? wire_parse(body->bytes, body->size, &call->why) : json_object();
    if (call->body && fields_check_keys(call->body, chosen->keys, chosen->required, &call->why))
        return chosen->handler(call);
    failure_set(&call->why, "the body: %s", call->why.text);
    return NULL;
}

void api_route(http_request *request) {
    if (!guard_admit(request)) return;
    bool path_is_known = false;
    for (const route *r = ROUTES; r < ROUTES + sizeof ROUTES / sizeof *ROUTES; r++) {
        route_match match;
        if (!router_match(r->pattern, request->path, &match)) continue;
        path_is_known = true;
        if (strcmp(r->method, request->method) != 0) continue;
        api_call call = {.request = request};
        json_t *answer = call_route(r, &match, &request->body.content, &call);
        json_decref(call.body);
        if (json_is_null(answer)) return;
        if (answer)
            http_send_json(request, HTTP_STATUS_OK, answer);
        else
            http_send_error(request, call.status, "%s", call.why.text);
        return;
    }
    if (path_is_known)
        http_send_error(request, HTTP_STATUS_METHOD_NOT_ALLOWED, "%s does not take %s", request->path, request->method);
    else
        http_send_error(request, HTTP_STATUS_NOT_FOUND, "the API has no %s", request->path);
}
