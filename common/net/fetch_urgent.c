#include "net/fetch_urgent.h"

#include <stdlib.h>
#include <string.h>

#include "net/inbox.h"
#include "os/memory.h"
#include "os/text.h"

enum {
    PIECE_BYTES = 13500, /* with the headers, in ten packets */
    MAX_TRIES = 3,
    LOOK_MS = 20,
    CONNECT_LOOKS = 4, /* a slow round trip */
    SILENT_LOOKS = 6,
    HTTP_PARTIAL = 206,
    HTTP_PAST_THE_END = 416,
};

typedef struct download download;
typedef struct piece piece;

typedef struct {
    piece *of;
    fetch_transfer *transfer; /* NULL unless it is under way */
    bool is_over;
} attempt;

struct piece {
    download *of;
    attempt attempts[MAX_TRIES];
    int tries, looks; /* since the last try began */
    bool has_come;
    blob content;
};

struct download {
    uv_timer_t timer; /* libwebsockets' own timers wait for its next event */
    lws_dll2_t among_unfinished;
    fetch_request request;
    address server;
    struct addrinfo numeric;
    struct sockaddr_storage socket_address;
    piece pieces[FETCH_MAX_PIECES];
    int piece_count, silent_looks;
    size_t received;
    bool is_decided;
    fetch_result result;
};

static lws_dll2_owner_t unfinished; /* which own their memory if the loop closes first */

static void on_look(uv_timer_t *timer);

/* The end comes from the timer, because a transfer may end while it is being started. */
static void decide(download *self, fetch_result result) {
    self->is_decided = true;
    self->result = result;
    uv_timer_start(&self->timer, on_look, 0, 0);
}

static void cancel(piece *self) {
    for (attempt *each = self->attempts; each < self->attempts + self->tries; each++) {
        if (each->transfer) fetch_cancel(each->transfer);
        each->transfer = NULL;
    }
}

static void join_if_whole(download *self) {
    int count = 0;
    do
        if (!self->pieces[count].has_come) return;
    while (self->pieces[count++].content.size == PIECE_BYTES && count < self->piece_count);
    inbox whole = {0};
    fetch_result result = {.reached = true, .status = HTTP_STATUS_OK};
    for (const piece *each = self->pieces; each < self->pieces + count; each++)
        if (!inbox_add(&whole, each->content.bytes, each->content.size, self->request.max_size)) result.status = 0;
    if (!result.status)
        failure_set(&result.why, "the answer is over the limit of %zu kB", self->request.max_size / 1024);
    result.body = whole.content;
    decide(self, result);
}

static bool is_under_way(const piece *self) {
    for (int i = 0; i < self->tries; i++)
        if (self->attempts[i].transfer) return true;
    return false;
}

static void on_piece(fetch_result *result, void *user) {
    attempt *ended = user;
    piece *self = ended->of;
    ended->transfer = NULL;
    ended->is_over = true;
    const bool is_piece = result->status == HTTP_PARTIAL || result->status == HTTP_PAST_THE_END;
    if (self->of->is_decided || loop_is_stopping() ||
        (!result->status && (is_under_way(self) || self->tries < MAX_TRIES))) {
        free(result->body.bytes);
    } else if (is_piece) {
        cancel(self);
        self->has_come = true;
        self->content = (blob){result->body.bytes, result->status == HTTP_PARTIAL ? result->body.size : 0};
        join_if_whole(self->of);
    } else {
        decide(self->of, *result);
    }
}

static void ask(piece *self) {
    const download *whole = self->of;
    const int index = (int)(self - whole->pieces), first = index * PIECE_BYTES;
    attempt *next = &self->attempts[self->tries++];
    fetch_request request = whole->request;
    request.first_byte = first;
    request.end_byte = index + 1 < whole->piece_count ? first + PIECE_BYTES : 0;
    request.done = on_piece;
    request.user = next;
    next->of = self;
    self->looks = 0;
    fetch_transfer *transfer = fetch_start(request);
    if (!next->is_over) next->transfer = transfer;
}

static void on_closed(uv_handle_t *timer) {
    download *self = timer->data;
    lws_dll2_remove(&self->among_unfinished);
    free((char *)self->request.to.path);
    free(self);
}

static void finish(download *self) {
    for (piece *each = self->pieces; each < self->pieces + self->piece_count; each++) {
        cancel(each);
        free(each->content.bytes);
    }
    self->request.done(&self->result, self->request.user);
    uv_close((uv_handle_t *)&self->timer, on_closed);
}

static fetch_progress progress_of(const piece *self) {
    fetch_progress sum = {.received = self->content.size};
    for (const attempt *each = self->attempts; each < self->attempts + self->tries; each++) {
        if (!each->transfer) continue;
        sum.reached |= fetch_look(each->transfer).reached;
        sum.received += fetch_look(each->transfer).received;
    }
    return sum;
}

/* Nothing is asked for twice while any bytes come, or a slow link would be made slower. */
static void on_look(uv_timer_t *timer) {
    download *self = timer->data;
    if (loop_is_stopping()) return;
    if (self->is_decided) {
        finish(self);
        return;
    }
    size_t received = 0;
    for (int i = 0; i < self->piece_count; i++) received += progress_of(&self->pieces[i]).received;
    self->silent_looks = received == self->received ? self->silent_looks + 1 : 0;
    self->received = received;
    for (piece *each = self->pieces; each < self->pieces + self->piece_count && !self->is_decided; each++) {
        if (each->has_come || each->tries == MAX_TRIES) continue;
        each->looks++;
        const bool is_slow = progress_of(each).reached
                                 ? self->silent_looks >= SILENT_LOOKS && each->looks >= SILENT_LOOKS * each->tries
                                 : each->looks >= CONNECT_LOOKS * each->tries;
        if (is_slow) ask(each);
    }
}

void fetch_urgently(fetch_request request, int piece_count) {
    download *self = memory_new(1, sizeof *self);
    self->server = *request.to.server;
    self->numeric = (struct addrinfo){.ai_family = request.to.numeric->ai_family,
                                      .ai_addrlen = request.to.numeric->ai_addrlen,
                                      .ai_addr = (struct sockaddr *)&self->socket_address};
    memcpy(&self->socket_address, request.to.numeric->ai_addr, request.to.numeric->ai_addrlen);
    request.to = (dial_request){&self->server, &self->numeric, "GET", text_format("%s", request.to.path)};
    lws_dll2_add_tail(&self->among_unfinished, &unfinished);
    self->request = request;
    self->piece_count = piece_count;
    loop_timer_init(&self->timer, self);
    uv_timer_start(&self->timer, on_look, LOOK_MS, LOOK_MS);
    for (piece *each = self->pieces; each < self->pieces + piece_count; each++) {
        each->of = self;
        ask(each);
    }
}
