#include "server/events.h"

#include <stdlib.h>
#include <string.h>

#include "net/loop.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/server_clock.h"
#include "server/status.h"

enum { MAX_STREAMS = 32, KEEP_ALIVE_FRAMES = 5 * SONG_RATE };

typedef struct {
    http_request *request; /* NULL while the slot is free */
    const session *group;
    bool changed;
    int64_t told_frame, sent_frame;
} stream;

static stream streams[MAX_STREAMS];
static uv_timer_t timer;

static void send_text(stream *to, const char *text) {
    http_stream_add(to->request, text, strlen(text));
    to->sent_frame = server_clock_frame();
}

/* Takes over `data`. */
static void send_event(stream *to, const char *name, json_t *data) {
    json_object_set_new(data, "event", json_string(name));
    char *json = memory_checked(json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(15)));
    char *text = text_format("event: %s\ndata: %s\n\n", name, json);
    send_text(to, text);
    free(text);
    free(json);
    json_decref(data);
}

/* The first frame after `frame` at which there is something to tell: a bar line, a new pass or a new entry. */
static int64_t next_news(const session *group, int64_t frame, bool *is_bar, bool *changes_status) {
    const timeline *plan = &group->plan;
    const int index = session_is_current(group) ? timeline_index_at(plan, frame + 1) : plan->count;
    *is_bar = *changes_status = false;
    if (index == plan->count) return INT64_MAX;
    int64_t news = index + 1 < plan->count ? plan->entries[index + 1].start_frame - 1 : INT64_MAX;
    if (index < 0) return news;
    const timeline_entry *entry = &plan->entries[index];
    const bool has_bars = entry->playing && song_shape_has_tempo(entry->song);
    const int64_t point =
        entry->playing ? timeline_next_point(entry, has_bars ? SWITCH_ON_BAR : SWITCH_ON_PHRASE, frame + 1) : INT64_MAX;
    const bool enters = entry->start_frame == frame + 1;
    if (enters) news = frame + 1;
    if (point > news || point == INT64_MAX) {
        *changes_status = enters;
        return news;
    }
    *is_bar = has_bars;
    *changes_status = enters || (entry->order_step >= 0 && timeline_pass_at(entry, point).start_frame == point);
    return point;
}

/* Returns the frame at which it next has something to send. */
static int64_t catch_up(stream *to, int64_t now_frame) {
    bool is_bar, changes_status;
    int64_t news;
    while (to->request && (news = next_news(to->group, to->told_frame, &is_bar, &changes_status)) <= now_frame) {
        to->told_frame = news;
        to->changed |= changes_status;
        if (is_bar) send_event(to, "bar", status_of_bar(to->group, news));
    }
    to->told_frame = now_frame;
    if (to->request && to->changed) send_event(to, "session", status_of_session(to->group));
    to->changed = false;
    if (to->request && now_frame >= to->sent_frame + KEEP_ALIVE_FRAMES) send_text(to, ":\n\n");
    if (!to->request) return INT64_MAX;
    return news < to->sent_frame + KEEP_ALIVE_FRAMES ? news : to->sent_frame + KEEP_ALIVE_FRAMES;
}

static void on_due(uv_timer_t *unused) {
    (void)unused;
    const int64_t now_frame = server_clock_frame();
    int64_t soonest = INT64_MAX;
    for (stream *s = streams; s < streams + MAX_STREAMS; s++) {
        const int64_t due = catch_up(s, now_frame);
        if (due < soonest) soonest = due;
    }
    if (soonest != INT64_MAX) uv_timer_start(&timer, on_due, (soonest - now_frame) * 1000 / SONG_RATE + 1, 0);
}

void events_init(void) { loop_timer_init(&timer, NULL); }

void events_follow(http_request *request, session *group) {
    stream *slot = streams;
    while (slot < streams + MAX_STREAMS && slot->request) slot++;
    if (slot == streams + MAX_STREAMS) {
        http_send_error(request, HTTP_TOO_MANY_REQUESTS, "the server has its limit of %d event streams", MAX_STREAMS);
        return;
    }
    *slot = (stream){.request = request, .group = group, .changed = true, .told_frame = server_clock_frame()};
    request->watcher = &slot->request;
    http_stream_start(request, "text/event-stream");
    uv_timer_start(&timer, on_due, 0, 0);
}

void events_session_changed(const session *group) {
    for (stream *s = streams; s < streams + MAX_STREAMS; s++) {
        if (!s->request || s->group != group) continue;
        s->changed = true;
        uv_timer_start(&timer, on_due, 0, 0);
    }
}

void events_speaker(const speaker *self, const char *what) {
    for (stream *s = streams; s < streams + MAX_STREAMS; s++)
        if (s->request && s->group == self->session)
            send_event(s, "speaker", json_pack("{ss so}", "what", what, "speaker", status_of_speaker(self)));
}

void events_session_ended(const session *group) {
    for (stream *s = streams; s < streams + MAX_STREAMS; s++)
        if (s->request && s->group == group) http_stream_end(s->request);
}
