/* One HTTP request and its answer. */
#pragma once

#include <jansson.h>
#include <sys/queue.h>

#include "net/inbox.h"
#include "server/http/keys.h"

enum { HTTP_MAX_PATH_BYTES = 512 };
enum { HTTP_OK = 200, HTTP_MOVED = 301, HTTP_FOUND = 302, HTTP_NOT_FOUND = 404, HTTP_UNAVAILABLE = 503 };

typedef struct http_request {
    struct lws *connection;
    const char *method;
    char path[HTTP_MAX_PATH_BYTES]; /* decoded, without the query */
    char authorization[320];
    credentials shown;
    char range[64]; /* "" if there is none that we could serve */
    bool accepts_gzip;
    bool wants_page; /* as a browser does when a person opens the address */
    inbox body;
    size_t body_limit;
    bool is_rooms_upload; /* and then: */
    LIST_ENTRY(http_request) among_rooms_uploads;

    bool routed, streams;
    bool is_prompt;     /* an answer that is given now starts without waiting for the loop */
    inbox unsent;       /* of a stream */
    const char *answer; /* not yet sent */
    size_t answer_size;
    void *owned;
    void (*release)(void *owned);  /* in the stead of free(), if it is set */
    struct http_request **watcher; /* set to NULL if the connection closes first */
} http_request;

typedef struct {
    int status;
    const char *type;
    const char *cache_control; /* NULL for "no-store" */
    const char *bytes;
    size_t size;
    void *owned;                /* freed once it has been sent */
    const char *const *headers; /* more of them: "name:", "value", and so on to a NULL; may be NULL */
} http_answer;

typedef struct {
    void (*route)(http_request *request);
    size_t (*body_limit)(const char *method, const char *path, command_role *sender); /* and who may send that much */
    const struct lws_protocols *websocket;
    const char *tls_cert, *tls_key; /* NULL for plain HTTP */
} http_settings;

/* Opens the loop. */
bool http_open(http_settings settings, failure *why);

/* Whether the request, with its whole body, has the key. False after it has been answered with the reason. */
bool http_admit(http_request *request, command_role least);

/* For a client to sign its requests with. */
void http_send_challenge(http_request *request);

/* The answer will come later, however long that takes. `*slot` is the request until its connection closes. */
void http_wait(http_request *request, http_request **slot);

/* The request in that slot, to be answered now; or NULL. */
http_request *http_resume(http_request **slot);

void http_send(http_request *request, http_answer answer);

/* Takes over `value`. */
void http_send_json(http_request *request, int status, json_t *value);

/* Answers with the text that `write` makes of `job` on another thread. `type` must last. */
void http_send_later(http_request *request, const char *type, char *(*write)(void *job), void *job);

/* {"error": text, "code": code}, with the code's status. NULL is "invalid". */
__attribute__((format(printf, 3, 4))) void http_send_error(http_request *request, const char *code, const char *format,
                                                           ...);

/* An answer with no length, which goes on until the connection closes. */
void http_stream_start(http_request *request, const char *type);

/* Ends the stream if its reader has fallen far behind. */
void http_stream_add(http_request *request, const char *bytes, size_t size);

void http_stream_end(http_request *request);
