#include "tools/cli/remote.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/fetch.h"
#include "net/host_key.h"
#include "net/loop_lws.h"
#include "net/signature.h"
#include "net/wire.h"
#include "os/arguments.h"

#define INTERRUPTED "interrupted"

enum { MAX_ANSWER_BYTES = 64 << 20 };

remote remote_from_options(const char *url, const char *session) {
    remote self = {0};
    if (!address_parse(url, &self.server, &self.why) || (session && !address_check_session(session, &self.why)))
        arguments_reject("%s", self.why.text);
    if (session) snprintf(self.server.session, sizeof self.server.session, "%s", session);
    return self;
}

bool remote_open(remote *self, const char *state_dir) {
    char *folder = host_key_folder(state_dir);
    self->host_key = host_key_read(folder, &self->why);
    free(folder);
    if (!self->host_key) return false;
    self->found = dial_look_up(&self->server, &self->why);
    if (!self->found) return FAIL(&self->why, "cannot reach %s: %s", self->server.authority, self->why.text);
    return dial_open_loop(&self->server, &self->why);
}

void remote_close(remote *self) {
    if (loop_context()) loop_close();
    if (self->found) freeaddrinfo(self->found);
    free(self->host_key);
}

static void on_done(fetch_result *result, void *kept) {
    *(fetch_result *)kept = *result;
    loop_stop();
}

static const remote *following;

static void on_line(const char *text, size_t size, void *unused) {
    (void)unused;
    static const char DATA[] = "data: ";
    failure why;
    json_t *event =
        strncmp(text, DATA, strlen(DATA)) == 0 ? json_text_parse(text + strlen(DATA), size - strlen(DATA), &why) : NULL;
    if (event) following->on_event(event);
    json_decref(event);
}

static json_t *read_answer(remote *self, const fetch_result *result) {
    json_t *answer = json_text_parse(result->body.bytes, result->body.size, &self->why);
    if (answer && result->status == HTTP_STATUS_OK) return answer;
    if (strcmp(fields_text(answer, "error"), "there is nothing at /challenge") == 0)
        failure_set(&self->why, "%s is an older Tutti, which would need the key itself; upgrade it",
                    self->server.authority);
    else if (*fields_text(answer, "error"))
        failure_set(&self->why, "%s", fields_text(answer, "error"));
    else
        failure_set(&self->why, "%s answered with status %d, and not as Tutti does", self->server.authority,
                    result->status);
    json_decref(answer);
    return NULL;
}

/* Only a request that was never sent may go to the next address. The body is the caller's to free. */
static fetch_result exchange(remote *self, const char *method, const char *path, const char *authorization,
                             const char *json) {
    static fetch_result result; /* outlasts a request that an interrupt leaves behind */
    result = (fetch_result){0};
    following = self;
    for (const struct addrinfo *numeric = self->found; numeric && !result.reached; numeric = numeric->ai_next) {
        result = (fetch_result){.reached = true, .why = {.text = INTERRUPTED}};
        fetch_start((fetch_request){.to = {&self->server, numeric, method, path},
                                    .authorization = authorization,
                                    .json = json,
                                    .max_size = MAX_ANSWER_BYTES,
                                    .connect_ms = DIAL_LONGEST_MS,
                                    .done = on_done,
                                    .line = authorization && self->on_event ? on_line : NULL,
                                    .user = &result});
        loop_run();
    }
    return result;
}

/* The server gives a challenge when asked, and another if that one turns out to be stale: behind a proxy, the session
 * may be on a second server. */
static fetch_result send_signed(remote *self, const char *method, const char *path, const char *json) {
    fetch_result result = exchange(self, "GET", "challenge", NULL, NULL);
    for (int tries = 0; tries < 2 && result.status == (tries ? HTTP_STATUS_BAD_REQUEST : HTTP_STATUS_OK); tries++) {
        json_t *answer = json_text_parse(result.body.bytes, result.body.size, &(failure){0});
        const char *challenge = fields_text(answer, "challenge");
        char *authorization =
            *challenge ? signature_header(self->host_key, challenge, method, path, json ? json : "") : NULL;
        json_decref(answer);
        if (!authorization && !tries) result.body.size = 0; /* which is no answer of Tutti's */
        if (!authorization) break;
        free(result.body.bytes);
        result = exchange(self, method, path + 1, authorization, json);
        free(authorization);
    }
    return result;
}

json_t *remote_call(remote *self, const char *method, json_t *body, const char *path_format, ...) {
    char path[256] = "/api/";
    va_list arguments;
    va_start(arguments, path_format);
    vsnprintf(path + strlen(path), sizeof path - strlen(path), path_format, arguments);
    va_end(arguments);
    char *json = body ? json_dumps(body, JSON_COMPACT) : NULL;
    json_decref(body);
    const fetch_result result = send_signed(self, method, path, json);
    free(json);
    if (self->on_event && !result.status && strcmp(result.why.text, INTERRUPTED) == 0) return json_object();
    json_t *answer = result.status ? read_answer(self, &result) : NULL;
    if (!result.status)
        failure_set(&self->why, "%s %s: %s", result.reached ? "lost" : "cannot reach", self->server.authority,
                    result.why.text);
    free(result.body.bytes);
    return answer;
}
