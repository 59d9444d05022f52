#include "server/session/transport.h"

#include <string.h>
#include <sys/param.h>

#include "server/session/transport_private.h"

/* After a start out of hours, for speakers that are still playing to come back and get their fade. */
static const frame_time RETURNING = SECONDS(3);
/* Speakers fetch all the songs that they are told of. */
enum {
    QUEUED_SONGS_TOLD = 3, /* the one before, the one that plays and the next. A host often changes the rest */
    LISTED_SONGS_TOLD = 7, /* of an exhibit's. With one that is coming, that is half of ROUTING_MAX_SONGS */
};

bool transport_is_playing(const struct session *self) {
    return self->music.state == TRANSPORT_PLAYING ||
           (self->music.state == TRANSPORT_RECOVERING && !self->music.awaited &&
            (self->use == SEATS_IN_USE || self->is_exhibit));
}

bool transport_is_stopped(const struct session *self) { return self->music.state == TRANSPORT_STOPPED; }

const timeline *transport_timeline(const struct session *self) {
    return self->music.state == TRANSPORT_RECOVERING ? NULL : &self->music.at.line;
}

timeline transport_forecast(const struct session *self, playlist *rest) {
    timeline line = self->music.at.line;
    if (transport_last_entry(self)->song == &NO_SONG.shape) line.count = 0;
    const playlist after = playlist_foretell(self->music.at.list, &line,
                                             self->music.has_config_playlist ? LISTED_SONGS_TOLD : QUEUED_SONGS_TOLD);
    if (rest) *rest = after;
    return line;
}

uint32_t transport_seed(const struct session *self) { return self->music.at.list.seed; }

bool transport_find_shift(const struct session *self, uint32_t epoch, frame_time *shift) {
    *shift = self->music.at.earlier_shift;
    return self->music.state != TRANSPORT_RECOVERING && epoch == self->music.at.earlier_epoch;
}

const timeline_entry *transport_last_entry(const struct session *self) { return transport_last(&self->music); }

const timeline_entry *transport_heard_entry(const struct session *self, frame_time now) {
    const timeline *line = &self->music.at.line;
    const int index = self->music.state == TRANSPORT_PLAYING ? timeline_index_at(line, now) : -1;
    return index >= 0 && line->entries[index].playing ? &line->entries[index] : NULL;
}

const song *transport_song(const struct session *self, frame_time now) {
    const timeline_entry *heard = transport_heard_entry(self, now);
    return song_of_entry(heard ? heard : transport_last_entry(self));
}

const song *transport_chosen_song(const struct session *self, frame_time now) {
    const bool is_the_hosts = !self->music.at.list.next_frame || self->music.at.song_is_chosen;
    return is_the_hosts ? song_of_entry(transport_last_entry(self)) : transport_song(self, now);
}

int transport_arrangement(const struct session *self, frame_time now) {
    const timeline_entry *heard = transport_heard_entry(self, now);
    if (heard) return timeline_pass_at(heard, now).arrangement;
    const bool goes_home = self->music.state == TRANSPORT_RECOVERING && self->music.at.home >= 0;
    return goes_home ? self->music.at.home : transport_last_entry(self)->arrangement;
}

const char *transport_missing_song(const struct session *self) {
    return self->music.awaited ? fields_text(self->music.awaited, "title") : NULL;
}

/* Whether speakers are about to bring the position, which a request should then not throw away. */
static bool is_returning(const struct session *self) {
    return self->music.state == TRANSPORT_RECOVERING && self->use == SEATS_IN_USE && !self->music.awaited;
}

frame_time transport_play(struct session *self, frame_time now, failure *why) {
    if (is_returning(self)) return now;
    const frame_time earliest = transport_begin_request(self, now);
    if (transport_has_song(&self->music))
        return transport_finish_request(self, transport_start(self, earliest, 0, now), now, why);
    self->music.state = TRANSPORT_WAITING;
    return transport_finish_request(self, now, now, why);
}

frame_time transport_stop(struct session *self, frame_time now, failure *why) {
    const frame_time earliest = transport_begin_request(self, now);
    transport_take_back_item(&self->music, earliest);
    return transport_finish_request(self, transport_halt(self, TRANSPORT_STOPPED, earliest, 0, now), now, why);
}

frame_time transport_switch(struct session *self, const char *name, switch_point point, frame_time now, failure *why) {
    transport *music = &self->music;
    const bool is_recovering = music->state == TRANSPORT_RECOVERING;
    if (transport_last(music)->song == &NO_SONG.shape) {
        failure_set_as(why, "song_missing", "the session is waiting for its song");
        return REQUEST_REFUSED;
    }
    if (is_recovering && music->at.list.next_frame) { /* so which song it plays is not known */
        failure_set_as(why, "position_unknown", "the server has restarted, and is waiting for the speakers");
        return REQUEST_REFUSED;
    }
    const frame_time earliest = is_recovering ? now : transport_begin_request(self, now);
    const int arrangement = song_find_arrangement(song_of_entry(transport_last(music)), name, why);
    if (arrangement < 0) return REQUEST_REFUSED;
    const frame_time frame = is_recovering ? now : request_switch(&music->at.line, arrangement, point, earliest);
    if (frame != REQUEST_REFUSED && (is_recovering || music->at.home >= 0)) music->at.home = arrangement;
    if (frame != REQUEST_REFUSED && music->at.list.next_frame && !transport_last(music)->playing)
        music->at.line.entries[music->at.line.count - 1].fade_frames = SONG_JOIN_FRAMES; /* it is still a pause */
    if (frame != REQUEST_REFUSED) music->pause.place.song = NULL;
    if (frame != REQUEST_REFUSED) playlist_follow_switch(&music->at.list, &music->at.line);
    return transport_finish_request(self, frame, now, why);
}

frame_time transport_hold(struct session *self, bool holds, frame_time now, failure *why) {
    if (self->music.state != TRANSPORT_PLAYING) {
        failure_set_as(why, "not_playing", "no section of a song is playing, so there is nothing to hold");
        return REQUEST_REFUSED;
    }
    const frame_time earliest = transport_begin_request(self, now);
    return transport_finish_request(self, request_hold(&self->music.at.line, holds, earliest), now, why);
}

frame_time transport_choose_song(struct session *self, const song *packed, frame_time now, failure *why) {
    const frame_time frame = transport_change_song(&self->music, packed, transport_begin_request(self, now));
    if (frame != REQUEST_REFUSED) memset(&self->music.coming, 0, sizeof self->music.coming);
    return transport_finish_request(self, frame, now, why);
}

void transport_stop_holding(struct session *self, frame_time now) {
    if (!self->music.awaited || self->music.state != TRANSPORT_RECOVERING) return;
    transport_start_afresh(&self->music);
    session_report(self, SESSION_CHANGED, NULL, now);
}

void transport_close(struct session *self, int fade_frames, frame_time now) {
    transport *music = &self->music;
    if (music->state == TRANSPORT_CLOSED || music->state == TRANSPORT_STOPPED) return;
    if (is_returning(self) && (self->present_count || now < music->recovery.since + RETURNING)) return;
    const frame_time earliest = transport_begin_request(self, now);
    const frame_time frame =
        transport_halt(self, TRANSPORT_CLOSED, earliest, transport_last(music)->playing ? fade_frames : 0, now);
    transport_rewind(music);
    transport_finish_request(self, frame, now, &(failure){0});
}

void transport_open(struct session *self, frame_time lead, int fade_frames, frame_time now) {
    transport *music = &self->music;
    if (music->state != TRANSPORT_CLOSED && music->state != TRANSPORT_STOPPED) return;
    /* Closing has drawn the seed already, and speakers have fetched the song that it starts with. */
    if (music->state == TRANSPORT_STOPPED || music->at.list.next) transport_rewind(music);
    music->state = TRANSPORT_WAITING;
    if (playlist_next_song(&music->at.list)) music->at.song_is_chosen = false;
    if (self->present_count && transport_has_song(music))
        transport_start(self, transport_begin_request(self, now) + lead, fade_frames, now);
    transport_finish_request(self, now, now, &(failure){0});
}

/* One that does not fit the timeline, or the playlist's item, is left out. */
static void switch_aside(struct session *self, int arrangement, frame_time frame, frame_time now) {
    transport_position *at = &self->music.at;
    timeline line = at->line;
    frame = request_switch(&line, arrangement, SWITCH_ON_BAR, frame);
    if (frame == REQUEST_REFUSED || (at->list.next_frame && frame >= at->list.next_frame)) return;
    at->line = line;
    self->music.pause.place.song = NULL; /* it was in the other arrangement */
    session_report(self, SESSION_ADVANCED, NULL, now);
}

void transport_divert(struct session *self, int arrangement, frame_time frame, frame_time now) {
    transport *music = &self->music;
    if (music->state != TRANSPORT_PLAYING) return;
    const song_shape *meant = transport_last(music)->song;
    const frame_time earliest = transport_begin_request(self, now);
    const timeline_entry *last = transport_last(music);
    if (!last->playing || last->song != meant) return;
    if (music->at.home < 0) music->at.home = timeline_pass_at(last, MAX(now, last->start_frame)).arrangement;
    switch_aside(self, arrangement, MAX(frame, earliest), now);
}

void transport_end_diversion(struct session *self, frame_time now) {
    transport *music = &self->music;
    if (music->at.home < 0 || music->state == TRANSPORT_RECOVERING) return;
    const frame_time earliest = transport_begin_request(self, now);
    if (music->at.home >= 0) switch_aside(self, music->at.home, earliest, now);
    music->at.home = -1;
}
