#include "server/api/api.h"

#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "server/api/handlers.h"
#include "server/session/transport.h"

enum { MAX_KEYS = 16 };

typedef struct {
    json_t *(*handler)(api_call *call);
    command_role role;
    const char *method, *pattern, *keys; /* NULL if the body is not JSON */
    size_t body_limit;
} route;

static const route ROUTES[] = {
#define RAW NULL
#define LARGE_ROUTE(handler, role, method, path, body, kB)                                                             \
    {api_##handler, ROLE_##role, #method, "/api/" path, body, (size_t)(kB) << 10},
#define ROUTE(handler, role, method, path, body)                                                                       \
    LARGE_ROUTE(handler, role, method, path, body, MAX_SPEAKER_MESSAGE_BYTES >> 10)
#define CTL(...)
#include "net/commands.def"
};

static const route *find_route(const char *method, const char *path, api_call *call) {
    failure_set_as(&call->why, "not_found", "the API has no %s", path);
    for (const route *r = ROUTES; r < ROUTES + sizeof ROUTES / sizeof *ROUTES; r++) {
        if (!route_matches(r->pattern, path, &call->path)) continue;
        if (strcmp(r->method, method) == 0) return r;
        failure_set_as(&call->why, "wrong_method", "%s does not take %s", path, method);
    }
    return NULL;
}

size_t api_body_limit(const char *path) {
    for (const route *r = ROUTES; r < ROUTES + sizeof ROUTES / sizeof *ROUTES; r++)
        if (r->body_limit > MAX_SPEAKER_MESSAGE_BYTES && route_matches(r->pattern, path, &(route_match){0}))
            return r->body_limit;
    return MAX_SPEAKER_MESSAGE_BYTES;
}

static bool find_subjects(const route *chosen, api_call *call) {
    const char *first = call->path.names[0];
    hash id;
    if (strstr(chosen->pattern, "{song}") && !(hash_parse(first, &id) && (call->song = library_find_entry(&id))))
        return FAIL_AS(&call->why, "not_found", "the library has no such song; it may have been edited or removed");
    if (strstr(chosen->pattern, "{session}") && !(call->session = session_find(first, call->now)))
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
static json_t *call_handler(const route *chosen, json_t *body, api_call *call) {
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
    const route *chosen = find_route(request->method, request->path, &call);
    if (!http_admit(request, chosen ? chosen->role : ROLE_HOST)) return;
    const blob *text = &request->body.content;
    json_t *answer = NULL;
    if (chosen && find_subjects(chosen, &call))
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
    const route *chosen = find_route(method, whole, &call);
    free(whole);
    json_t *answer = chosen && find_subjects(chosen, &call)
                         ? call_handler(chosen, body ? json_deep_copy(body) : json_object(), &call)
                         : NULL;
    *why = call.why;
    return answer;
}
