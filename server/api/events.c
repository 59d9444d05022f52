#include "server/api/events.h"

#include <stdlib.h>
#include <string.h>

#include "net/loop.h"
#include "os/text.h"
#include "server/api/status.h"
#include "server/race/race_status.h"
#include "server/session/transport.h"
#include "server/speakers/server_clock.h"

enum { MAX_HOST_STREAMS = 32, MAX_ROOM_STREAMS = 4, KEEP_ALIVE_FRAMES = 5 * SONG_RATE };

typedef struct {
    http_request *request; /* NULL while the slot is free */
    const struct session *session;
    bool changed, has_room_key;
    int64_t opened_frame, told_frame, sent_frame, due_frame;
} stream;

/* One pass over thousands of these takes microseconds. */
static stream streams[MAX_HOST_STREAMS + MAX_ROOMS * MAX_ROOM_STREAMS], *streams_end = streams;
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
static int64_t next_moment(const struct session *session, int64_t frame) {
    const timeline *line = transport_timeline(session);
    if (!line || (!transport_is_playing(session) && transport_last_entry(session)->playing)) return INT64_MAX;
    const int index = timeline_index_at(line, frame);
    const int64_t next_entry = index + 1 < line->count ? line->entries[index + 1].start_frame : INT64_MAX;
    if (index < 0 || !line->entries[index].playing) return next_entry;
    const timeline_entry *entry = &line->entries[index];
    const int64_t point =
        timeline_next_point(entry, song_shape_has_tempo(entry->song) ? SWITCH_ON_BAR : SWITCH_ON_PHRASE, frame + 1);
    return point < next_entry ? point : next_entry;
}

static void tell(stream *to, int64_t frame) {
    const timeline *line = transport_timeline(to->session);
    const timeline_entry *entry = &line->entries[timeline_index_at(line, frame)];
    to->changed |= entry->start_frame == frame;
    if (!entry->playing) return;
    to->changed |= entry->order_step >= 0 && timeline_next_point(entry, SWITCH_ON_PHRASE, frame) == frame;
    if (song_shape_has_tempo(entry->song) && timeline_next_point(entry, SWITCH_ON_BAR, frame) == frame)
        send_event(to, "bar", status_of_bar(entry, frame));
}

/* Returns the frame at which it next has something to send. */
static int64_t catch_up(stream *to, int64_t now_frame) {
    if (to->request && session_is_hidden(to->session, now_frame)) http_stream_end(to->request);
    int64_t moment = to->told_frame;
    while (to->request && (moment = next_moment(to->session, moment)) <= now_frame) tell(to, moment);
    to->told_frame = now_frame;
    if (to->request && to->changed) send_event(to, "session", status_of_session(to->session, now_frame));
    to->changed = false;
    if (to->request && now_frame >= to->sent_frame + KEEP_ALIVE_FRAMES) send_text(to, ":\n\n");
    if (!to->request) return INT64_MAX;
    return moment < to->sent_frame + KEEP_ALIVE_FRAMES ? moment : to->sent_frame + KEEP_ALIVE_FRAMES;
}

static void on_due(uv_timer_t *unused) {
    (void)unused;
    const int64_t now_frame = server_clock_frame();
    int64_t soonest = INT64_MAX;
    while (streams_end > streams && !streams_end[-1].request) streams_end--;
    for (stream *s = streams; s < streams_end; s++) {
        if (s->changed || s->due_frame <= now_frame) s->due_frame = catch_up(s, now_frame);
        if (s->due_frame < soonest) soonest = s->due_frame;
    }
    if (soonest != INT64_MAX) uv_timer_start(&timer, on_due, (soonest - now_frame) * 1000 / SONG_RATE + 1, 0);
}

/* A room's oldest stream makes way, since a phone that changes networks leaves a dead one behind. */
static bool make_way(const struct session *session, bool has_room_key, failure *why) {
    stream *oldest = NULL;
    int count = 0;
    for (stream *s = streams; s < streams_end; s++) {
        if (!s->request || s->has_room_key != has_room_key || (has_room_key && s->session != session)) continue;
        if (!count++ || s->opened_frame < oldest->opened_frame) oldest = s;
    }
    if (has_room_key && count == MAX_ROOM_STREAMS) http_stream_end(oldest->request);
    return count < MAX_HOST_STREAMS ||
           FAIL_AS(why, "too_many_streams", "the server has its limit of %d event streams", MAX_HOST_STREAMS);
}

bool events_follow(http_request *request, struct session *session, frame_time now, failure *why) {
    const bool has_room_key = request->shown.key.role == ROLE_ROOM;
    if (!make_way(session, has_room_key, why)) return false;
    stream *slot = streams;
    while (slot < streams_end && slot->request) slot++;
    if (slot == streams_end) streams_end++;
    *slot = (stream){request,          session, .changed = true, .has_room_key = has_room_key, .opened_frame = now,
                     .told_frame = now};
    request->watcher = &slot->request;
    http_stream_start(request, "text/event-stream");
    if (!timer.loop) loop_timer_init(&timer, NULL);
    uv_timer_start(&timer, on_due, 0, 0);
    return true;
}

void events_end_for_room_keys(const struct session *session) {
    for (stream *s = streams; s < streams_end; s++)
        if (s->request && s->session == session && s->has_room_key) http_stream_end(s->request);
}

void events_follow_session(const session_event *event) {
    static const char *const WHAT[] = {[SPEAKER_JOINED] = "joined",
                                       [SPEAKER_READY] = "ready",
                                       [SPEAKER_CHANGED] = "changed",
                                       [SPEAKER_AWAY] = "away",
                                       [SPEAKER_LEFT] = "left"};
    if (event->kind == SPEAKER_STATE || event->kind == SESSION_NOTICE) return;
    for (stream *s = streams; s < streams_end; s++) {
        if (!s->request || s->session != event->session) continue;
        if (event->kind == SESSION_ENDED) {
            http_stream_end(s->request);
        } else if (event->speaker) {
            send_event(s, "speaker",
                       json_pack("{ss so}", "what", WHAT[event->kind], "speaker",
                                 status_of_speaker(event->speaker, event->now)));
        } else {
            s->changed = true;
            uv_timer_start(&timer, on_due, 0, 0);
        }
    }
}

void events_follow_race(const race *self, frame_time now) {
    for (stream *s = streams; s < streams_end; s++)
        if (s->request && s->session == self->session) send_event(s, "race", race_status(self, now));
}

void events_follow_library(void) {
    for (stream *s = streams; s < streams_end; s++)
        if (s->request) send_event(s, "library", json_object());
}

void events_follow_room_songs(const struct session *session) {
    for (stream *s = streams; s < streams_end; s++)
        if (s->request && s->session == session) send_event(s, "library", json_object());
}
