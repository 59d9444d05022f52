#include "server/http/http.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/error_codes.h"
#include "net/loop_lws.h"
#include "net/wire.h"
#include "os/memory.h"
#include "os/monotonic.h"
#include "server/http/challenges.h"
#include "server/http/connection_limits.h"

enum { CHUNK_BYTES = 65536, HEADER_BYTES = 2048, STALL_TIMEOUT_S = 20, MAX_UNSENT_BYTES = 1 << 20 };

enum { UPLOAD_BYTES = 1 << 17 }; /* a body that is larger than any command */

static http_settings settings;
static LIST_HEAD(, http_request) rooms_uploads;

static void reset(http_request *request) {
    if (request->watcher) *request->watcher = NULL;
    if (request->is_rooms_upload) LIST_REMOVE(request, among_rooms_uploads);
    inbox_clear(&request->body);
    inbox_clear(&request->unsent);
    (request->release ? request->release : free)(request->owned);
    *request = (http_request){0};
}

static bool add_header(struct lws *connection, const char *name, const char *value, uint8_t **at, uint8_t *end) {
    return !lws_add_http_header_by_name(connection, (const uint8_t *)name, (const uint8_t *)value, (int)strlen(value),
                                        at, end);
}

static bool add_headers(struct lws *connection, const char *const *pairs, uint8_t **at, uint8_t *end) {
    for (; pairs && *pairs; pairs += 2)
        if (!add_header(connection, pairs[0], pairs[1], at, end)) return false;
    return true;
}

void http_wait(http_request *request, http_request **slot) {
    *slot = request;
    request->watcher = slot;
    lws_set_timeout(request->connection, NO_PENDING_TIMEOUT, 0);
}

http_request *http_resume(http_request **slot) {
    if (*slot) (*slot)->watcher = NULL;
    return *slot;
}

static void await_room(struct lws *connection) {
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, STALL_TIMEOUT_S);
    lws_callback_on_writable(connection);
}

void http_send(http_request *request, http_answer answer) {
    struct lws *connection = request->connection;
    uint8_t headers[LWS_PRE + HEADER_BYTES], *start = headers + LWS_PRE, *at = start, *end = headers + sizeof headers;
    request->answer = answer.bytes;
    request->answer_size = strcmp(request->method, "HEAD") == 0 ? 0 : answer.size;
    request->owned = answer.owned;
    const bool sent =
        !lws_add_http_common_headers(connection, answer.status, answer.type,
                                     request->streams ? LWS_ILLEGAL_HTTP_CONTENT_LEN : answer.size, &at, end) &&
        add_header(connection, "cache-control:", answer.cache_control ? answer.cache_control : "no-store", &at, end) &&
        add_header(connection, "x-content-type-options:", "nosniff", &at, end) &&
        (answer.status != HTTP_STATUS_UNAUTHORIZED ||
         add_header(connection, "www-authenticate:", "Bearer", &at, end)) &&
        (request->streams || add_header(connection, "connection:", "close", &at, end)) &&
        add_headers(connection, answer.headers, &at, end) &&
        !lws_finalize_write_http_header(connection, start, &at, end);
    if (!sent)
        lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, LWS_TO_KILL_ASYNC);
    else if (!request->is_prompt)
        await_room(connection);
}

void http_send_json(http_request *request, int status, json_t *value) {
    char *text = json_text_dump(value);
    http_send(request, (http_answer){status, "application/json", NULL, text, strlen(text), text, NULL});
}

typedef struct {
    http_request *request; /* NULL once its connection has closed */
    const char *type;
    char *(*write)(void *job);
    void *job;
    char *text;
} late_answer;

static void write_late(void *late) {
    late_answer *self = late;
    self->text = self->write(self->job);
}

static void send_late(void *late) {
    late_answer *self = late;
    char *text = self->text;
    if (http_resume(&self->request))
        http_send(self->request, (http_answer){HTTP_OK, self->type, NULL, text, strlen(text), text, NULL});
    else
        free(text);
    free(self);
}

void http_send_later(http_request *request, const char *type, char *(*write)(void *job), void *job) {
    late_answer *late = memory_new(1, sizeof *late);
    *late = (late_answer){.type = type, .write = write, .job = job};
    http_wait(request, &late->request);
    loop_background(write_late, send_late, late);
}

void http_send_error(http_request *request, const char *code, const char *format, ...) {
    failure why;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why.text, sizeof why.text, format, arguments);
    va_end(arguments);
    why.code = code ? code : "invalid";
    http_send_json(request, error_status_of(code),
                   json_pack("{so ss so*}", "error", json_text_line("%s", why.text), "code", why.code, "challenge",
                             failure_is(&why, CHALLENGE_STALE) ? challenges_issue() : NULL));
}

void http_send_challenge(http_request *request) {
    http_send_json(request, HTTP_OK, json_pack("{so}", "challenge", challenges_issue()));
}

static bool admit_headers(http_request *request, command_role least) {
    const key_claim claim = {request->authorization, request->method, request->path,
                             connection_address(request->connection), (double)monotonic_ns() / 1e9};
    failure why;
    const bool ok = keys_check(&claim, least, &request->shown, &why);
    /* Anybody can get a room's key, so it earns no place among the connections. */
    if (ok && request->shown.key.role != ROLE_ROOM) connection_settle(request->connection, true);
    if (!ok) http_send_error(request, why.code, "%s", why.text);
    return ok;
}

bool http_admit(http_request *request, command_role least) {
    if (!admit_headers(request, least)) return false;
    const blob *body = &request->body.content;
    if (!request->shown.is_signed ||
        hash_matches(&request->shown.signature.body, body->size ? body->bytes : "", body->size))
        return true;
    http_send_error(request, "body_changed", "the body is not the one that was signed");
    return false;
}

void http_stream_start(http_request *request, const char *type) {
    static const char *const UNBUFFERED[] = {"x-accel-buffering:", "no", NULL}; /* for nginx */
    request->streams = true;
    request->is_prompt = false;
    http_send(request, (http_answer){.status = HTTP_OK, .type = type, .headers = UNBUFFERED});
}

void http_stream_add(http_request *request, const char *bytes, size_t size) {
    static const char ROOM[LWS_PRE];
    if (!request->unsent.content.size) inbox_add(&request->unsent, ROOM, LWS_PRE, LWS_PRE);
    if (inbox_add(&request->unsent, bytes, size, MAX_UNSENT_BYTES))
        lws_callback_on_writable(request->connection);
    else
        http_stream_end(request);
}

void http_stream_end(http_request *request) {
    lws_set_timeout(request->connection, PENDING_TIMEOUT_HTTP_CONTENT, LWS_TO_KILL_ASYNC);
    reset(request);
}

static int write_stream(http_request *request) {
    const blob *unsent = &request->unsent.content;
    if (!unsent->size) return 0;
    const int sent =
        lws_write(request->connection, (uint8_t *)unsent->bytes + LWS_PRE, unsent->size - LWS_PRE, LWS_WRITE_HTTP);
    inbox_clear(&request->unsent);
    lws_set_timeout(request->connection, PENDING_TIMEOUT_HTTP_CONTENT, STALL_TIMEOUT_S);
    return sent < 0 ? -1 : 0;
}

static int write_more(http_request *request) {
    if (request->streams) return write_stream(request);
    if (!request->answer) return 0;
    struct lws *connection = request->connection;
    if (request->answer_size && !lws_partial_buffered(connection)) {
        uint8_t chunk[LWS_PRE + CHUNK_BYTES];
        const size_t size = request->answer_size < CHUNK_BYTES ? request->answer_size : CHUNK_BYTES;
        memcpy(chunk + LWS_PRE, request->answer, size);
        request->answer += size;
        request->answer_size -= size;
        if (lws_write(connection, chunk + LWS_PRE, size, request->answer_size ? LWS_WRITE_HTTP : LWS_WRITE_HTTP_FINAL) <
            0)
            return -1;
    }
    if (request->answer_size || lws_partial_buffered(connection)) {
        await_room(connection);
        return 0;
    }
    /* One request to a connection: libwebsockets 4.1 spins for ever on a pipelined request that has a body. */
    reset(request);
    return -1;
}

static const char *method_of(struct lws *connection) {
    static const char *const NAMES[] = {[LWSHUMETH_GET] = "GET",
                                        [LWSHUMETH_POST] = "POST",
                                        [LWSHUMETH_PATCH] = "PATCH",
                                        [LWSHUMETH_DELETE] = "DELETE",
                                        [LWSHUMETH_HEAD] = "HEAD"};
    char *uri;
    int length;
    const int method = lws_http_get_uri_and_method(connection, &uri, &length);
    return method >= 0 && method < (int)(sizeof NAMES / sizeof *NAMES) && NAMES[method] ? NAMES[method] : "that method";
}

static void route_once(http_request *request) {
    if (request->routed || !request->connection) return;
    request->routed = true;
    settings.route(request);
}

/* Anybody can get a room's key, so a room has one such body in memory at a time. The older may be a dead connection. */
static void admit_rooms_upload(http_request *request) {
    for (http_request *other = LIST_FIRST(&rooms_uploads), *next; other; other = next) {
        next = LIST_NEXT(other, among_rooms_uploads);
        if (!other->routed && strcmp(other->shown.key.session, request->shown.key.session) == 0) http_stream_end(other);
    }
    request->is_rooms_upload = true;
    LIST_INSERT_HEAD(&rooms_uploads, request, among_rooms_uploads);
}

static int begin(http_request *request, struct lws *connection, const char *path) {
    char length[32] = "", encodings[256] = "";
    reset(request);
    request->connection = connection;
    request->method = method_of(connection);
    connection_identify(connection);
    lws_hdr_copy(connection, request->authorization, sizeof request->authorization, WSI_TOKEN_HTTP_AUTHORIZATION);
    lws_hdr_copy(connection, length, sizeof length, WSI_TOKEN_HTTP_CONTENT_LENGTH);
    lws_hdr_copy(connection, encodings, sizeof encodings, WSI_TOKEN_HTTP_ACCEPT_ENCODING);
    lws_hdr_copy(connection, request->range, sizeof request->range, WSI_TOKEN_HTTP_RANGE);
    request->accepts_gzip = strstr(encodings, "gzip");
    char types[512] = "";
    lws_hdr_copy(connection, types, sizeof types, WSI_TOKEN_HTTP_ACCEPT);
    request->wants_page = strstr(types, "text/html");
    command_role sender = ROLE_HOST;
    request->body_limit = settings.body_limit(request->method, path, &sender);
    const double body_size = strtod(length, NULL);
    request->routed = true;
    if (snprintf(request->path, sizeof request->path, "%s", path) >= (int)sizeof request->path)
        http_send_error(request, "path_too_long", "the path is over the limit of %d bytes", HTTP_MAX_PATH_BYTES - 1);
    else if (lws_hdr_total_length(connection, WSI_TOKEN_HTTP_TRANSFER_ENCODING))
        http_send_error(request, "length_missing", "a body needs a Content-Length");
    else if (body_size > (double)request->body_limit)
        http_send_error(request, "body_too_large", "the body is over the limit of %zu bytes", request->body_limit);
    else /* only a key's holder may fill the server's memory with a large body */
        request->routed = body_size > MAX_SPEAKER_MESSAGE_BYTES && !admit_headers(request, sender);
    if (!request->routed && body_size > UPLOAD_BYTES && request->shown.key.role == ROLE_ROOM)
        admit_rooms_upload(request);
    /* libwebsockets may read a strange length otherwise. */
    if (!(body_size > MAX_SPEAKER_MESSAGE_BYTES)) request->body_limit = MAX_SPEAKER_MESSAGE_BYTES;
    if (body_size > 0 || request->routed) return 0;
    /* Most answers are then over in this turn, and the library's every timer takes longer the more are under way. */
    request->is_prompt = true;
    route_once(request);
    request->is_prompt = false;
    return write_more(request);
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in, size_t size) {
    http_request *request = user;
    if (reason == LWS_CALLBACK_WSI_DESTROY) connection_forget(connection); /* the first protocol hears of them all */
    if (!request) return 0;
    switch (reason) {
    case LWS_CALLBACK_HTTP: return begin(request, connection, in);
    case LWS_CALLBACK_HTTP_BODY: return !request->routed && !inbox_add(&request->body, in, size, request->body_limit);
    case LWS_CALLBACK_HTTP_BODY_COMPLETION: route_once(request); return 0;
    case LWS_CALLBACK_HTTP_WRITEABLE: return write_more(request);
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
    case LWS_CALLBACK_CLOSED_HTTP: reset(request); return 0;
    default: return 0;
    }
}

bool http_open(http_settings chosen, failure *why) {
    /* A WebSocket that names no protocol gets ours. */
    static const struct lws_protocol_vhost_options IS_DEFAULT = {.name = "default", .value = ""};
    static struct lws_protocol_vhost_options websocket = {.value = "", .options = &IS_DEFAULT};
    static struct lws_protocols protocols[3] = {{.name = "http",
                                                 .callback = on_event,
                                                 .per_session_data_size = sizeof(http_request),
                                                 .tx_packet_size = CHUNK_BYTES}};
    /* The library keeps its timers in one sorted list, so with pings a join would take longer the more there are. */
    static const lws_retry_bo_t NO_PINGS;
    settings = chosen;
    protocols[1] = *chosen.websocket;
    websocket.name = chosen.websocket->name;
    struct lws_context_creation_info info = {.protocols = protocols,
                                             .port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                             .retry_and_idle_policy = &NO_PINGS,
                                             .pvo = &websocket,
                                             .ssl_cert_filepath = chosen.tls_cert,
                                             .ssl_private_key_filepath = chosen.tls_key,
                                             .options = chosen.tls_cert ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0};
    return loop_open(&info, why);
}
