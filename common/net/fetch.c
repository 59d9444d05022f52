#include "net/fetch.h"

#include <stdlib.h>
#include <string.h>

#include "net/inbox.h"
#include "net/loop_lws.h"
#include "os/memory.h"
#include "os/text.h"

enum { STALL_TIMEOUT_S = 10, READ_BYTES = 16384 };

typedef struct fetch_transfer {
    dial_caller caller; /* first, so that it leads back here */
    lws_sorted_usec_list_t connect_timer;
    struct lws *connection;
    fetch_request request;
    inbox body;
    fetch_result result;
    int status;
    bool dialling, finished;
} transfer;

static void finish(transfer *self) {
    self->finished = true;
    if (self->dialling) return;
    lws_sul_cancel(&self->connect_timer);
    if (self->result.status) {
        inbox_add(&self->body, NULL, 0, self->request.max_size); /* an empty body still has its zero byte */
        self->result.body = self->body.content;
    } else {
        inbox_clear(&self->body);
    }
    self->request.done(&self->result, self->request.user);
    free(self);
}

static bool add_header(struct lws *connection, const char *name, char *value, unsigned char **at, unsigned char *end) {
    const int error = lws_add_http_header_by_name(connection, (const unsigned char *)name, (unsigned char *)value,
                                                  (int)strlen(value), at, end);
    free(value);
    return !error;
}

static bool add_headers(struct lws *connection, const fetch_request *request, unsigned char **at, unsigned char *end) {
    if (request->authorization &&
        !add_header(connection, "Authorization:", text_format("%s", request->authorization), at, end))
        return false;
    if (request->end_byte &&
        !add_header(connection, "Range:", text_format("bytes=%d-%d", request->first_byte, request->end_byte - 1), at,
                    end))
        return false;
    if (request->first_byte && !request->end_byte &&
        !add_header(connection, "Range:", text_format("bytes=%d-", request->first_byte), at, end))
        return false;
    if (!request->json) return true;
    lws_client_http_body_pending(connection, 1);
    lws_callback_on_writable(connection);
    return add_header(connection, "Content-Type:", text_format("application/json"), at, end) &&
           add_header(connection, "Content-Length:", text_format("%zu", strlen(request->json)), at, end);
}

static bool send_body(struct lws *connection, const char *json) {
    char *padded = text_format("%*s%s", (int)LWS_PRE, "", json);
    lws_client_http_body_pending(connection, 0);
    const int sent = lws_write(connection, (unsigned char *)padded + LWS_PRE, strlen(json), LWS_WRITE_HTTP_FINAL);
    free(padded);
    return sent >= 0;
}

static int read_some(struct lws *connection) {
    char buffer[LWS_PRE + READ_BYTES], *start = buffer + LWS_PRE;
    int size = READ_BYTES;
    lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, STALL_TIMEOUT_S);
    return lws_http_client_read(connection, &start, &size) < 0 ? -1 : 0;
}

static void pass_lines(transfer *self) {
    blob *text = &self->body.content;
    char *start = text->bytes;
    for (char *end; (end = strchr(start, '\n')); start = end + 1)
        self->request.line(start, (size_t)(end - start), self->request.user);
    text->size -= (size_t)(start - text->bytes);
    memmove(text->bytes, start, text->size + 1);
}

static int on_event(dial_caller *caller, struct lws *connection, enum lws_callback_reasons reason, void *in,
                    size_t size) {
    transfer *self = (transfer *)caller;
    switch (reason) {
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
        self->result.reached = true;
        return !add_headers(connection, &self->request, in, *(unsigned char **)in + size);
    case LWS_CALLBACK_CLIENT_HTTP_WRITEABLE: return self->request.json && !send_body(connection, self->request.json);
    case LWS_CALLBACK_ESTABLISHED_CLIENT_HTTP:
        self->status = (int)lws_http_client_http_response(connection);
        lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, STALL_TIMEOUT_S);
        return 0;
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP: return read_some(connection);
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP_READ:
        if (inbox_add(&self->body, in, size, self->request.max_size)) {
            if (self->request.line && self->status == HTTP_STATUS_OK) pass_lines(self);
            return 0;
        }
        failure_set(&self->result.why, "the answer is over the limit of %zu kB", self->request.max_size / 1024);
        break;
    case LWS_CALLBACK_COMPLETED_CLIENT_HTTP: self->result.status = self->status; break;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR: dial_explain(in, &self->result.why); break;
    case LWS_CALLBACK_CLOSED_CLIENT_HTTP:
    case LWS_CALLBACK_WSI_DESTROY: break;
    default: return 0;
    }
    lws_set_opaque_user_data(connection, NULL);
    finish(self);
    return -1;
}

static void on_connect_timeout(lws_sorted_usec_list_t *timer) {
    transfer *self = lws_container_of(timer, transfer, connect_timer);
    if (self->result.reached) return;
    dial_abandon(self->connection);
    dial_explain(NULL, &self->result.why);
    finish(self);
}

fetch_transfer *fetch_start(fetch_request request) {
    transfer *self = memory_new(1, sizeof *self);
    *self = (transfer){.caller = {on_event},
                       .request = request,
                       .result.why = {.text = "the connection closed before the answer was whole"},
                       .dialling = true};
    self->connection = dial(request.to, &self->caller);
    self->dialling = false;
    if (!self->connection && !self->finished) dial_explain(NULL, &self->result.why);
    if (!self->connection || self->finished) {
        finish(self);
        return NULL;
    }
    lws_sul_schedule(loop_context(), 0, &self->connect_timer, on_connect_timeout, request.connect_ms * LWS_US_PER_MS);
    return self;
}

void fetch_cancel(fetch_transfer *self) {
    dial_abandon(self->connection);
    lws_sul_cancel(&self->connect_timer);
    inbox_clear(&self->body);
    free(self);
}

fetch_progress fetch_look(const fetch_transfer *self) {
    return (fetch_progress){self->result.reached, self->body.content.size};
}

bool fetch_succeeded(fetch_result *result) {
    if (!result->status) return false;
    return result->status == HTTP_STATUS_OK || FAIL(&result->why, "the server answered with status %d", result->status);
}
