#include "server/session/transport_private.h"

#include <sys/param.h>

#include "core/dice.h"

enum {
    FIRST_SOUND_FRAMES = SONG_RATE * 3 / 10, /* for a first speaker to get ready on Wi-Fi, and be heard from the top */
    RESUME_FRAMES = SONG_RATE / 20,          /* since a pause ends in the middle of a note */
    SPARE_ENTRIES = 4,                       /* of the timeline, so that a stop always fits */
};

const song NO_SONG = {
    .shape = {.beat_frames = 1, .arrangement_count = 1, .arrangements = {{SONG_RATE, SONG_RATE, SONG_RATE}}},
    .title = "",
    .arrangement_names = {""},
    .race_arrangements = {-1, -1, -1, -1}};

const timeline_entry *transport_last(const transport *self) { return &self->at.line.entries[self->at.line.count - 1]; }

frame_time transport_sending_frames(int speakers) { return SECONDS(services.sending_ms(speakers)) / 1000; }

frame_time transport_earliest_frame(const struct session *self, frame_time now) {
    int slowest_ms = self->present_count ? LOOK_AHEAD_MAX_MS : 0;
    while (slowest_ms && !self->speakers_needing[slowest_ms]) slowest_ms--;
    const frame_time needed = MAX(SECONDS(slowest_ms) / 1000, LOOK_AHEAD_MIN_FRAMES);
    return now + MIN(needed + transport_sending_frames(self->seat_count), LOOK_AHEAD_MAX_FRAMES);
}

static void set_seed(transport *self, uint32_t seed) { self->at.line.seed = self->at.list.seed = seed; }

static void draw_seed(transport *self) {
    static uint32_t drawn;
    set_seed(self, self->fixed_seed ? self->fixed_seed : 1 + dice_mix(current_epoch, drawn++) % PLAYLIST_MAX_SEED);
}

void transport_rewind(transport *self) {
    self->at.list.next = 0;
    self->at.list.round = 0;
    draw_seed(self);
}

void transport_fix_seed(transport *self, uint32_t seed) {
    if (seed == self->fixed_seed) return;
    self->fixed_seed = seed;
    if (seed) set_seed(self, seed);
    const timeline_entry *last = transport_last(self);
    if (seed && self->state == TRANSPORT_WAITING && self->at.line.count == 1 && last->song->is_shuffled)
        transport_reset(self, song_of_entry(last), -1); /* its first arrangement was drawn with the old seed */
}

void transport_reset(transport *self, const song *packed, int arrangement) {
    playlist *list = &self->at.list;
    if (!packed || self->pause.place.song != &packed->shape) self->pause.place.song = NULL;
    /* An exhibit starts its playlist again, and a queue only its song. */
    if (list->next_frame && !self->at.song_is_chosen) playlist_step(list, -1);
    if (!self->pause.place.song) (self->has_config_playlist ? transport_rewind : draw_seed)(self);
    list->next_frame = 0;
    self->at = (transport_position){.line.seed = list->seed,
                                    .list = *list,
                                    .epoch = current_epoch,
                                    .home = -1,
                                    .song_is_chosen = self->at.song_is_chosen};
    request_song(&self->at.line, packed ? &packed->shape : &NO_SONG.shape, 0);
    if (arrangement >= 0) request_switch(&self->at.line, arrangement, SWITCH_ON_BAR, 0);
    if (transport_runs(self)) self->state = TRANSPORT_WAITING;
}

void transport_start_afresh(transport *self) {
    const timeline_entry *last = transport_last(self);
    transport_reset(self, song_of_entry(last), self->at.home < 0 ? last->arrangement : self->at.home);
}

bool transport_has_room(const transport *self) { return self->at.line.count < TIMELINE_MAX_ENTRIES - SPARE_ENTRIES; }

const song_place *transport_paused_at(const transport *self) {
    return self->state == TRANSPORT_STOPPED && self->pause.place.song ? &self->pause.place : NULL;
}

void transport_take_back_item(transport *self, frame_time frame) {
    transport_position *at = &self->at;
    if (!at->list.next_frame || at->song_is_chosen || at->line.count < 2 || at->committed.frame <= frame ||
        at->committed.frame != transport_last(self)->start_frame)
        return;
    at->line.count--;
    playlist_step(&at->list, -1);
    at->list.next_frame = at->committed.frame;
    at->song_is_chosen = at->committed.song_was_chosen;
}

void transport_commit(struct session *self, frame_time frame, frame_time now) {
    transport_position *at = &self->music.at;
    if (!at->list.next_frame || at->list.next_frame > frame || self->music.state == TRANSPORT_RECOVERING) return;
    bool advanced = false;
    for (; at->list.next_frame <= frame; advanced = true) {
        playlist_skip_rounds(&at->list, now - LOOK_BACK_FRAMES);
        request_forget_past(&at->line, now);
        if (!transport_has_room(&self->music)) break;
        at->committed.frame = at->list.next_frame;
        at->committed.song_was_chosen = at->song_is_chosen && !advanced;
        playlist_advance(&at->list, &at->line);
    }
    if (!advanced) return;
    /* The items follow from what is saved, so a disk is not worn by them. */
    const session_event_kind kind = at->song_is_chosen ? SESSION_CHANGED : SESSION_ADVANCED;
    at->song_is_chosen = false;
    at->home = -1;
    session_report(self, kind, NULL, now);
}

frame_time transport_begin_request(struct session *self, frame_time now) {
    transport *music = &self->music;
    if (music->state == TRANSPORT_RECOVERING) transport_start_afresh(music);
    request_forget_past(&music->at.line, now);
    const frame_time earliest = transport_earliest_frame(self, now);
    transport_commit(self, earliest, now);
    return earliest;
}

frame_time transport_finish_request(struct session *self, frame_time frame, frame_time now, failure *why) {
    if (frame == REQUEST_REFUSED) {
        failure_set_as(why, "too_many_changes", "too many changes at once; try again in a second");
        return frame;
    }
    self->music.recovery.given_up_until = 0;
    session_report(self, SESSION_CHANGED, NULL, now);
    transport_settle(self, now);
    return frame;
}

bool transport_check_position(const struct session *self, failure *why) {
    if (transport_last(&self->music)->song == &NO_SONG.shape)
        return FAIL_AS(why, "song_missing", "the session is waiting for its song");
    return self->music.state != TRANSPORT_RECOVERING || !self->present_count ||
           FAIL_AS(why, "position_unknown", "the server has restarted, and is waiting for the speakers");
}

static frame_time set_fade(transport *self, frame_time frame, int fade_frames) {
    if (frame != REQUEST_REFUSED) self->at.line.entries[self->at.line.count - 1].fade_frames = fade_frames;
    return frame;
}

/* Takes back a stop that a long fade is leading to. Returns the fade that is as far along and ends at `frame`, or 0. */
static int cut_fade_short(transport *self, frame_time frame, frame_time now) {
    const timeline_entry stop = *transport_last(self);
    const int index = timeline_index_at(&self->at.line, frame);
    if (stop.playing || stop.fade_frames <= SONG_JOIN_FRAMES || stop.start_frame <= frame || index < 0) return 0;
    self->at.line.count = index + 1;
    return (int)(stop.fade_frames * (frame - now) / (stop.start_frame - now));
}

bool transport_has_song(const transport *self) {
    if (playlist_next_song(&self->at.list)) return true;
    return transport_last(self)->song != &NO_SONG.shape && (!self->at.list.count || self->at.song_is_chosen);
}

void transport_find_place(struct session *self, frame_time now) {
    transport_position *at = &self->music.at;
    const timeline_entry *last = transport_last(&self->music);
    const bool is_listed = playlist_go_past(&at->list, last->playing ? last->song : NULL);
    if (!last->playing || at->list.next_frame || self->music.state == TRANSPORT_RECOVERING) return;
    at->list.next_frame =
        timeline_next_point(last, !is_listed && !at->song_is_chosen ? SWITCH_ON_BAR : SWITCH_ON_PHRASE,
                            MAX(transport_earliest_frame(self, now), last->start_frame + 1));
}

static frame_time resume(transport *self, frame_time earliest) {
    transport_position *at = &self->at;
    const playlist_item *item = playlist_next_song(&at->list);
    const frame_time frame = request_place(&at->line, self->pause.place, earliest);
    if (frame == REQUEST_REFUSED) return frame;
    self->state = TRANSPORT_PLAYING;
    if (item) {
        at->song_is_chosen |= item->song != self->pause.place.song;
        if (!at->song_is_chosen) playlist_skip_song(&at->list);
        playlist_follow_from(&at->list, &at->line, frame);
        at->list.next_frame += self->pause.repeats;
    }
    self->pause.place.song = NULL;
    return set_fade(self, frame, RESUME_FRAMES);
}

frame_time transport_start(struct session *self, frame_time earliest, int fade_frames, frame_time now) {
    transport *music = &self->music;
    transport_position *at = &music->at;
    if (transport_paused_at(music)) return resume(music, earliest);
    music->pause.place.song = NULL;
    cut_fade_short(music, earliest, now);
    const bool was_playing = transport_last(music)->playing, has_list = playlist_next_song(&at->list);
    frame_time frame = REQUEST_REFUSED;
    if (was_playing || at->song_is_chosen || !has_list) {
        frame = request_play(&at->line, earliest);
    } else if (playlist_start(&at->list, &at->line, earliest)) {
        frame = transport_last(music)->start_frame;
        at->home = -1;
    }
    if (frame == REQUEST_REFUSED) return frame;
    music->state = TRANSPORT_PLAYING;
    if (!was_playing && at->song_is_chosen && has_list) playlist_follow_song(&at->list, &at->line);
    return was_playing ? frame : set_fade(music, frame, fade_frames);
}

frame_time transport_halt(struct session *self, transport_state after, frame_time earliest, int fade_frames,
                          frame_time now) {
    transport *music = &self->music;
    playlist *list = &music->at.list;
    const int rest_of_fade = cut_fade_short(music, earliest, now);
    transport_commit(self, earliest + fade_frames, now);
    const bool was_playing = transport_last(music)->playing;
    const frame_time frame = request_stop(&music->at.line, earliest + fade_frames);
    if (frame == REQUEST_REFUSED) return frame;
    if (was_playing && list->next_frame && !music->at.song_is_chosen) playlist_step(list, -1); /* to play it again */
    list->next_frame = 0;
    music->state = after;
    music->pause.place.song = NULL;
    return was_playing ? set_fade(music, frame, fade_frames ? fade_frames : rest_of_fade) : frame;
}

frame_time transport_change_song(transport *self, const song *packed, frame_time earliest) {
    transport_position *at = &self->at;
    if (at->line.count > TIMELINE_MAX_ENTRIES - SPARE_ENTRIES) return REQUEST_REFUSED;
    if (transport_last(self)->song == &NO_SONG.shape) at->line.count = 0;
    frame_time frame = request_song(&at->line, &packed->shape, earliest);
    if (at->list.next_frame) {
        frame = request_play(&at->line, frame); /* which ends a pause */
        playlist_follow_song(&at->list, &at->line);
    }
    self->pause.place.song = NULL;
    at->song_is_chosen = at->list.count;
    at->home = -1;
    json_decref(self->awaited);
    self->awaited = NULL;
    return frame;
}

/* A silent session shows the playlist's song, so that speakers fetch it. Returns whether that changed. */
static bool cue(transport *self, frame_time now) {
    const playlist_item *item = playlist_next_song(&self->at.list);
    const timeline_entry *last = transport_last(self);
    if (!item || self->at.song_is_chosen || last->song == item->song || last->start_frame > now ||
        transport_paused_at(self))
        return false;
    request_forget_past(&self->at.line, now);
    if (transport_last(self)->song == &NO_SONG.shape) self->at.line.count = 0;
    self->at.home = -1;
    return request_song(&self->at.line, item->song, 0) != REQUEST_REFUSED;
}

void transport_settle(struct session *self, frame_time now) {
    transport *music = &self->music;
    const transport_state before = music->state;
    if (before == TRANSPORT_RECOVERING) return;
    if (!transport_runs(music) && cue(music, now)) session_report(self, SESSION_ADVANCED, NULL, now);
    if (transport_runs(music) && !transport_has_song(music)) {
        transport_halt(self, TRANSPORT_WAITING, transport_begin_request(self, now), 0, now);
    } else if (before == TRANSPORT_WAITING && self->present_count && transport_has_song(music)) {
        request_forget_past(&music->at.line, now);
        transport_start(self, now + FIRST_SOUND_FRAMES, 0, now);
    }
    if (music->state != before) session_report(self, SESSION_CHANGED, NULL, now);
    if (!transport_runs(music) || music->at.list.next_frame || !playlist_next_song(&music->at.list)) return;
    transport_find_place(self, now);
    session_report(self, SESSION_CHANGED, NULL, now);
}
