#include "server/session/seeking.h"

#include <sys/param.h>

#include "server/session/transport_private.h"

/* Whoever skips a song has heard enough of it. */
enum { SKIP_OVERLAP_FRAMES = SONG_RATE };

bool seeking_is_paused(const struct session *self) { return transport_paused_at(&self->music); }

song_place seeking_place(const struct session *self, frame_time now) {
    const timeline_entry *heard = transport_heard_entry(self, now), *last = transport_last(&self->music);
    if (transport_paused_at(&self->music)) return *transport_paused_at(&self->music);
    return heard ? song_place_at(heard, now) : song_place_at(last, last->start_frame);
}

/* As transport_begin_request(), for a request that does not wait for the playlist's next item. */
static frame_time begin(struct session *self, frame_time now, failure *why) {
    transport *music = &self->music;
    if (!transport_check_position(self, why)) return REQUEST_REFUSED;
    const frame_time earliest = transport_begin_request(self, now);
    transport_take_back_item(music, earliest);
    return earliest;
}

/* How much longer than its song the playlist's item lasts, as one that repeats does. */
static frame_time find_repeats(const transport *music, frame_time frame) {
    playlist once = music->at.list;
    if (!once.next_frame) return 0;
    playlist_follow_from(&once, &music->at.line, frame);
    return MAX(music->at.list.next_frame - once.next_frame, 0);
}

/* The stop that ends the timeline becomes a pause at that place. */
static void rest_at(transport *music, song_place place) {
    timeline_entry *stop = &music->at.line.entries[music->at.line.count - 1];
    stop->arrangement = place.arrangement;
    stop->order_step = place.order_step;
    stop->round = place.round;
    stop->age_frames = MAX(place.age_frames - song_place_frames(place), 0); /* at the song's top, to be saved */
    music->state = TRANSPORT_STOPPED;
    music->pause.place = place;
}

frame_time seeking_pause(struct session *self, frame_time now, failure *why) {
    transport *music = &self->music;
    if (!transport_runs(music)) return transport_paused_at(music) ? now : transport_stop(self, now, why);
    const frame_time earliest = begin(self, now, why);
    if (earliest == REQUEST_REFUSED) return earliest;
    request_take_back_switch(&music->at.line, earliest);
    const timeline_entry last = *transport_last(music);
    const frame_time repeats = last.playing ? find_repeats(music, earliest) : 0;
    const frame_time frame = transport_halt(self, TRANSPORT_STOPPED, earliest, 0, now);
    if (frame != REQUEST_REFUSED && last.playing && transport_last(music)->song == last.song) {
        rest_at(music, song_place_at(&last, frame));
        music->pause.repeats = repeats;
    }
    return transport_finish_request(self, frame, now, why);
}

frame_time seeking_seek(struct session *self, frame_time frames, frame_time now, failure *why) {
    transport *music = &self->music;
    frame_time frame = begin(self, now, why);
    if (frame == REQUEST_REFUSED) return frame;
    const timeline_entry *last = transport_last(music);
    const song_place *paused = transport_paused_at(music);
    const song_place from = paused ? *paused : song_place_at(last, MAX(frame, last->start_frame));
    if (frames >= song_place_length(from)) {
        failure_set(why, "\"%s\" ends at %.1f s", song_of_entry(last)->title,
                    (double)song_place_length(from) / SONG_RATE);
        return REQUEST_REFUSED;
    }
    if (transport_runs(music) && !last->playing) {
        failure_set_as(why, "not_playing", "the playlist is in a pause between its songs");
        return REQUEST_REFUSED;
    }
    if (last->playing) {
        const frame_time repeats = find_repeats(music, frame);
        frame = request_place(&music->at.line, song_place_seek(from, frames), frame);
        if (frame != REQUEST_REFUSED && music->at.list.next_frame) {
            playlist_follow_from(&music->at.list, &music->at.line, frame);
            music->at.list.next_frame += repeats;
        }
    } else {
        if (!paused) music->pause.repeats = 0;
        rest_at(music, song_place_seek(from, frames));
    }
    return transport_finish_request(self, frame, now, why);
}

frame_time seeking_next(struct session *self, frame_time now, failure *why) {
    transport *music = &self->music;
    transport_position *at = &music->at;
    if (!playlist_next_song(&at->list)) {
        failure_set_as(why, "queue_empty", "there is no next song: the queue is empty");
        return REQUEST_REFUSED;
    }
    const frame_time frame = begin(self, now, why);
    if (frame == REQUEST_REFUSED) return frame;
    if (!transport_has_room(music)) return transport_finish_request(self, REQUEST_REFUSED, now, why);
    playlist_skip_pauses(&at->list);
    if (at->list.next_frame) {
        request_take_back_switch(&at->line, frame);
        playlist_start(&at->list, &at->line, frame);
        int *overlap = &at->line.entries[at->line.count - 1].overlap_frames;
        *overlap = MIN(*overlap, SKIP_OVERLAP_FRAMES);
    } else {
        if (!at->song_is_chosen) playlist_step(&at->list, 1);
        request_song(&at->line, playlist_next_song(&at->list)->song, 0);
        music->pause.place.song = NULL;
    }
    at->song_is_chosen = false;
    at->home = -1;
    return transport_finish_request(self, frame, now, why);
}
