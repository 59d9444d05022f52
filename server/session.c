#include "server/session.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/memory.h"
#include "server/events.h"
#include "server/exhibit/exhibit.h"
#include "server/exhibit/programme.h"
#include "server/fan_out.h"
#include "server/library.h"
#include "server/race/race.h"
#include "server/server_clock.h"
#include "server/speaker_socket.h"
#include "server/store.h"

/* About what a first speaker needs to get ready on Wi-Fi, so that it is heard from the downbeat. */
enum { FIRST_SOUND_FRAMES = SONG_RATE * 3 / 10 };

static session *sessions[MAX_SESSIONS];
static int count;

int session_count(void) { return count; }

session *session_at(int index) { return sessions[index]; }

session *session_find(const char *name) {
    for (int i = 0; i < count; i++)
        if (strcasecmp(sessions[i]->name, name) == 0) return sessions[i];
    return NULL;
}

static bool check_room(bool permanent, failure *why) {
    int by_guests = 0;
    for (int i = 0; i < count; i++) by_guests += !sessions[i]->permanent;
    if (count == MAX_SESSIONS) return FAIL(why, "the server has its limit of %d sessions", MAX_SESSIONS);
    return permanent || by_guests < MAX_GUEST_SESSIONS ||
           FAIL(why, "there is no such session; ask the host to create it");
}

session *session_make(const char *name, bool permanent, failure *why) {
    if (!address_check_session(name, why) || !check_room(permanent, why)) return NULL;
    session *self = sessions[count++] = memory_new(1, sizeof *self);
    snprintf(self->name, sizeof self->name, "%s", name);
    self->permanent = permanent;
    self->faders.volume = FULL_VOLUME;
    mix_follow_song(&self->faders, &library_at(0)->packed->shape);
    self->plan_epoch = server_clock_epoch();
    request_song(&self->plan, &library_at(0)->packed->shape, 0);
    exhibit_adopt(self);
    opening_init(self);
    return self;
}

void session_free(session *self) {
    int index = 0;
    while (sessions[index] != self) index++;
    memmove(&sessions[index], &sessions[index + 1], (--count - index) * sizeof(session *));
    events_session_ended(self);
    race_free(self);
    json_decref(self->members);
    free(self->listings);
    free(self->list.items);
    free(self->seated);
    free(self);
}

int64_t session_earliest_frame(const session *self) {
    return server_clock_frame() + look_ahead_frames(&self->notice, fan_out_ms(self->seat_count));
}

const timeline_entry *session_last_entry(const session *self) {
    assert(self->plan.count > 0);
    return &self->plan.entries[self->plan.count - 1];
}

bool session_is_current(const session *self) { return self->plan_epoch == server_clock_epoch(); }

void session_changed(session *self) {
    programme_commit(self, server_clock_frame());
    self->version++;
    for (int i = 0; i < self->seat_count; i++) speaker_socket_notify(self->seated[i]);
    events_session_changed(self);
    store_soon();
}

void session_tick(session *self) {
    const timeline_entry *last = session_last_entry(self);
    if (last->start_frame <= server_clock_frame() && mix_follow_song(&self->faders, last->song)) session_changed(self);
}

void session_set_locked(session *self, bool locked) {
    if (locked == (self->members != NULL)) return;
    json_decref(self->members);
    self->members = locked ? json_object() : NULL;
    for (int i = 0; locked && i < self->seat_count; i++)
        json_object_set_new(self->members, self->seated[i]->identity.text, json_true());
}

void session_start_afresh(session *self) {
    const timeline_entry last = *session_last_entry(self);
    self->plan.count = 0;
    self->plan_epoch = server_clock_epoch();
    request_song(&self->plan, last.song, 0);
    request_switch(&self->plan, last.arrangement, SWITCH_ON_BAR, 0);
    self->list.next_frame = self->list.next = 0;
    programme_cue(self);
    session_changed(self);
    session_follow_seats(self);
}

int64_t session_begin_request(session *self) {
    self->given_up.epoch = 0;
    if (!session_is_current(self)) session_start_afresh(self);
    request_forget_past(&self->plan, server_clock_frame());
    const int64_t earliest_frame = session_earliest_frame(self);
    if (programme_commit(self, earliest_frame)) session_changed(self);
    return earliest_frame;
}

bool session_finish_request(session *self, int64_t result, failure *why) {
    if (result == REQUEST_REFUSED) return FAIL(why, "too many changes at once; try again in a second");
    session_changed(self);
    return true;
}

bool session_is_running(const session *self) { return session_last_entry(self)->playing || self->list.next_frame; }

bool session_should_play(const session *self) {
    if (self->list.count && !playlist_next_song(&self->list)) return false; /* any other song would be the wrong one */
    return (self->seat_count || (self->setup && session_is_running(self))) && !self->stopped &&
           (!self->day.closed || self->day.kept_open);
}

static int64_t set_fade(session *self, int64_t frame, int fade_frames) {
    if (frame != REQUEST_REFUSED) self->plan.entries[self->plan.count - 1].fade_frames = fade_frames;
    return frame;
}

/* Takes back a stop that a long fade is leading to. Returns the fade that is as far along and ends at `frame`, or 0. */
static int cut_fade_short(session *self, int64_t frame) {
    const timeline_entry stop = *session_last_entry(self);
    const int index = timeline_index_at(&self->plan, frame);
    if (stop.playing || stop.fade_frames <= SONG_JOIN_FRAMES || stop.start_frame <= frame || index < 0) return 0;
    self->plan.count = index + 1;
    const int64_t now_frame = server_clock_frame();
    return (int)(stop.fade_frames * (frame - now_frame) / (stop.start_frame - now_frame));
}

int64_t session_choose_song(session *self, const song_shape *shape, int64_t earliest_frame) {
    const int64_t frame = request_song(&self->plan, shape, earliest_frame);
    if (frame == REQUEST_REFUSED) return frame;
    self->song_is_chosen = !session_is_running(self);
    return self->list.next_frame ? request_play(&self->plan, frame) : frame;
}

int64_t session_play(session *self, int64_t earliest_frame, int fade_frames) {
    const bool plays_chosen = self->song_is_chosen;
    self->song_is_chosen = false;
    cut_fade_short(self, earliest_frame);
    if (plays_chosen && playlist_next_song(&self->list))
        self->list.next_frame = earliest_frame; /* until it makes way */
    if (session_last_entry(self)->playing) return request_play(&self->plan, earliest_frame);
    if (plays_chosen || !playlist_next_song(&self->list))
        return set_fade(self, request_play(&self->plan, earliest_frame), fade_frames);
    const bool started = playlist_start(&self->list, &self->plan, earliest_frame);
    return set_fade(self, started ? session_last_entry(self)->start_frame : REQUEST_REFUSED, fade_frames);
}

int64_t session_stop(session *self, int64_t earliest_frame, int fade_frames) {
    playlist *list = &self->list;
    const int rest_of_fade = cut_fade_short(self, earliest_frame);
    programme_commit(self, earliest_frame + fade_frames);
    const bool was_playing = session_last_entry(self)->playing;
    const int64_t frame = request_stop(&self->plan, earliest_frame + fade_frames);
    if (frame == REQUEST_REFUSED) return frame;
    if (was_playing && list->next_frame)
        list->next = (list->next + list->count - 1) % list->count; /* to play it again */
    list->next_frame = 0;
    return was_playing ? set_fade(self, frame, fade_frames ? fade_frames : rest_of_fade) : frame;
}

void session_follow_seats(session *self) {
    const bool should_play = session_should_play(self);
    if (!session_is_current(self) || should_play == session_is_running(self)) return;
    request_forget_past(&self->plan, server_clock_frame());
    if (should_play)
        session_play(self, server_clock_frame() + FIRST_SOUND_FRAMES, 0);
    else
        session_stop(self, server_clock_frame(), 0);
    session_changed(self);
}
