#include "server/events.h"

#include <stdlib.h>
#include <string.h>

#include "net/loop.h"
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
    char *json = json_text_dump(data);
    char *text = text_format("event: %s\ndata: %s\n\n", name, json);
    send_text(to, text);
    free(text);
    free(json);
}

/* The first frame after `frame` at which there may be something to tell: a bar line, a new pass or a new entry. */
static int64_t next_news(const session *group, int64_t frame) {
    if (!session_is_current(group)) return INT64_MAX;
    const timeline *plan = &group->plan;
    const int index = timeline_index_at(plan, frame);
    const int64_t next_entry = index + 1 < plan->count ? plan->entries[index + 1].start_frame : INT64_MAX;
    if (index < 0 || !plan->entries[index].playing) return next_entry;
    const timeline_entry *entry = &plan->entries[index];
    const int64_t point =
        timeline_next_point(entry, song_shape_has_tempo(entry->song) ? SWITCH_ON_BAR : SWITCH_ON_PHRASE, frame + 1);
    return point < next_entry ? point : next_entry;
}

static void tell(stream *to, int64_t frame) {
    const timeline_entry *entry = &to->group->plan.entries[timeline_index_at(&to->group->plan, frame)];
    to->changed |= entry->start_frame == frame;
    if (!entry->playing) return;
    to->changed |= entry->order_step >= 0 && timeline_next_point(entry, SWITCH_ON_PHRASE, frame) == frame;
    if (song_shape_has_tempo(entry->song) && timeline_next_point(entry, SWITCH_ON_BAR, frame) == frame)
        send_event(to, "bar", status_of_bar(to->group, frame));
}

/* Returns the frame at which it next has something to send. */
static int64_t catch_up(stream *to, int64_t now_frame) {
    int64_t news = to->told_frame;
    while (to->request && (news = next_news(to->group, news)) <= now_frame) tell(to, news);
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

void events_send(const session *group, const char *name, json_t *data) {
    for (stream *s = streams; s < streams + MAX_STREAMS; s++)
        if (s->request && s->group == group) send_event(s, name, json_incref(data));
    json_decref(data);
}

void events_session_ended(const session *group) {
    for (stream *s = streams; s < streams + MAX_STREAMS; s++)
        if (s->request && s->group == group) http_stream_end(s->request);
}
