#include "server/api/api.h"

#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "server/api/events.h"
#include "server/api/handlers.h"
#include "server/library/room_songs.h"
#include "server/rooms/rooms.h"
#include "server/session/transport.h"

enum { MAX_KEYS = 16 };

typedef struct {
    json_t *(*handler)(api_call *call);
    command_role role;
    const char *method, *pattern, *keys; /* NULL if the body is not JSON */
    size_t body_limit;
} route_row;

static const route_row ROUTES[] = {
#define RAW NULL
#define LARGE_ROUTE(handler, role, method, path, body, kB)                                                             \
    {api_##handler, ROLE_##role, #method, "/api/" path, body, (size_t)(kB) << 10},
#define ROUTE(handler, role, method, path, body)                                                                       \
    LARGE_ROUTE(handler, role, method, path, body, MAX_SPEAKER_MESSAGE_BYTES >> 10)
#define CTL(...)
#include "net/commands.def"
};

static const route_row *find_route(const char *method, const char *path, api_call *call) {
    failure_set_as(&call->why, "not_found", "the API has no %s", path);
    for (const route_row *r = ROUTES; r < ROUTES + sizeof ROUTES / sizeof *ROUTES; r++) {
        if (!route_matches(r->pattern, path, &call->path)) continue;
        if (strcmp(r->method, method) == 0) return r;
        failure_set_as(&call->why, "wrong_method", "%s does not take %s", path, method);
    }
    return NULL;
}

size_t api_body_limit(const char *method, const char *path, command_role *sender) {
    for (const route_row *r = ROUTES; r < ROUTES + sizeof ROUTES / sizeof *ROUTES; r++) {
        if (r->body_limit <= MAX_SPEAKER_MESSAGE_BYTES || strcmp(r->method, method) != 0 ||
            !route_matches(r->pattern, path, &(route_match){0}))
            continue;
        *sender = r->keys || room_songs_quota().each_bytes > 0 ? r->role : ROLE_HOST;
        return r->body_limit;
    }
    return MAX_SPEAKER_MESSAGE_BYTES;
}

/* It comes before the session is looked for, so that the answer does not tell whether there is one. */
static bool check_reach(const route_row *chosen, const credentials *shown, api_call *call) {
    if (!shown->has_key || shown->key.role != ROLE_ROOM) return true;
    call->room = shown->key.session;
    struct session *own = session_find(shown->key.session, call->now);
    if (room_accept_key(room_of(own), &shown->key, call->now)) events_end_for_room_keys(own);
    return !strstr(chosen->pattern, "{session}") || strcmp(call->path.names[0], shown->key.session) == 0 ||
           FAIL_AS(&call->why, "host_only", "a room's key is only for that room");
}

/* To staff there are no rooms. */
static struct session *find_session(const char *name, const api_call *call) {
    struct session *found = session_find(name, call->now);
    const bool is_staff = call->request && call->request->shown.key.role == ROLE_STAFF;
    return found && is_staff && session_is_room(found) ? NULL : found;
}

static bool find_subjects(const route_row *chosen, api_call *call) {
    const char *first = call->path.names[0];
    hash id;
    if (strstr(chosen->pattern, "{song}") && !call->room &&
        !(hash_parse(first, &id) && (call->song = library_find_entry(&id))))
        return FAIL_AS(&call->why, "not_found", "the library has no such song; it may have been edited or removed");
    if (strstr(chosen->pattern, "{session}") && !(call->session = find_session(first, call)))
        return FAIL_AS(&call->why, "not_found", "there is no session called \"%s\"", first);
    return !strstr(chosen->pattern, "{speaker}") ||
           (call->speaker = api_find_speaker(call->session, call->path.names[1], &call->why)) ||
           FAIL_AS(&call->why, "not_found", "%s", call->why.text);
}

static bool check_keys(const char *listed, json_t *body, failure *why) {
    char *copy = text_format("%s", listed ? listed : ""), *rest;
    const char *keys[MAX_KEYS + 1] = {0};
    int count = 0, required = 0;
    for (char *key = strtok_r(copy, " ]", &rest); key && count < MAX_KEYS; key = strtok_r(NULL, " ]", &rest)) {
        required += *key != '[';
        keys[count++] = key + (*key == '[');
    }
    const bool ok = fields_check_keys(body, keys, required, why);
    free(copy);
    return ok;
}

/* Takes over `body`, which is NULL if it could not be parsed. */
static json_t *call_handler(const route_row *chosen, json_t *body, api_call *call) {
    call->body = body;
    const bool ok =
        (body && check_keys(chosen->keys, body, &call->why)) || FAIL(&call->why, "the body: %s", call->why.text);
    json_t *answer = ok ? chosen->handler(call) : NULL;
    if (answer && call->session && strcmp(chosen->method, "PATCH") == 0)
        transport_stop_holding(call->session, call->now);
    json_decref(body);
    return answer;
}

void api_route(http_request *request, frame_time now) {
    api_call call = {.request = request, .now = now};
    const route_row *chosen = find_route(request->method, request->path, &call);
    const command_role role = chosen ? chosen->role : ROLE_HOST;
    if (role != ROLE_ANYONE && !http_admit(request, role)) return;
    const blob *text = &request->body.content;
    json_t *answer = NULL;
    if (chosen && check_reach(chosen, &request->shown, &call) && find_subjects(chosen, &call))
        answer = call_handler(
            chosen, text->size && chosen->keys ? json_text_parse(text->bytes, text->size, &call.why) : json_object(),
            &call);
    if (!answer)
        http_send_error(request, call.why.code, "%s", call.why.text);
    else if (!json_is_null(answer))
        http_send_json(request, HTTP_OK, answer);
}

json_t *api_perform(const char *method, const char *path, const json_t *body, frame_time now, failure *why) {
    api_call call = {.now = now};
    char *whole = text_format("/api/%s", path);
    const route_row *chosen = find_route(method, whole, &call);
    free(whole);
    json_t *answer = chosen && find_subjects(chosen, &call)
                         ? call_handler(chosen, body ? json_deep_copy(body) : json_object(), &call)
                         : NULL;
    *why = call.why;
    return answer;
}
