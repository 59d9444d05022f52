#include "server/http/file_cache.h"

#include <libwebsockets.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "server/http/byte_range.h"

enum { MAX_BYTES = 16 << 20 }; /* beyond those being sent; several songs' loops, or a minute of 16 layers */

typedef struct waiter {
    http_request *request; /* NULL once its connection has closed */
    struct waiter *next;
} waiter;

struct cached_file {
    hash key[2];
    const char *type; /* NULL until it is filled */
    blob content;
    waiter *waiters;
    int readers;
    lws_dll2_t among_idle; /* the longest unused first */
};

static void *by_key;
static lws_dll2_owner_t idle;
static size_t total_bytes;

static int compare(const void *a, const void *b) { return memcmp(a, b, 2 * sizeof(hash)); }

static void discard(cached_file *self) {
    lws_dll2_remove(&self->among_idle);
    tdelete(self, &by_key, compare);
    total_bytes -= self->content.size;
    free(self->content.bytes);
    free(self);
}

static void release(void *file) {
    cached_file *self = file;
    if (--self->readers == 0) lws_dll2_add_tail(&self->among_idle, &idle);
    for (lws_dll2_t *oldest = idle.head, *next; oldest && total_bytes > MAX_BYTES; oldest = next) {
        next = oldest->next;
        discard(lws_container_of(oldest, cached_file, among_idle));
    }
}

static void send_filled(cached_file *self, http_request *request) {
    if (!self->content.bytes) {
        http_send_error(request, "not_found", "the server has no such segment");
        return;
    }
    self->readers++;
    lws_dll2_remove(&self->among_idle);
    request->release = release;
    http_answer answer = {
        HTTP_OK, self->type, "public, max-age=31536000, immutable", self->content.bytes, self->content.size,
        self,    NULL};
    char content_range[BYTE_RANGE_TEXT_BYTES];
    const char *const headers[] = {"content-range:", content_range, NULL};
    if (byte_range_cut(request->range, &answer, content_range)) answer.headers = headers;
    http_send(request, answer);
}

cached_file *file_cache_send(http_request *request, const hash *song_id, const hash *name) {
    const cached_file wanted = {.key = {*song_id, *name}};
    cached_file **found = tfind(&wanted, &by_key, compare), *self = found ? *found : NULL;
    if (self && self->type) {
        send_filled(self, request);
        return NULL;
    }
    if (!self) {
        *(self = memory_new(1, sizeof *self)) = wanted;
        memory_checked(tsearch(self, &by_key, compare));
    }
    waiter *added = memory_new(1, sizeof *added);
    added->next = self->waiters;
    self->waiters = added;
    http_wait(request, &added->request);
    return found ? NULL : self;
}

void file_cache_fill(cached_file *self, const char *type, blob content) {
    self->type = type;
    self->content = content;
    self->readers++;
    total_bytes += content.size;
    for (waiter *first; (first = self->waiters); free(first)) {
        self->waiters = first->next;
        if (http_resume(&first->request)) send_filled(self, first->request);
    }
    if (content.bytes)
        release(self);
    else
        discard(self);
}
