#include "server/session/song_supply.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/memory.h"
#include "server/session/queue_private.h"
#include "server/session/transport_private.h"

/* A board that has not got a song by then will not, and streams it as it can. */
static const frame_time LONGEST_FETCH = SECONDS(600);
static const frame_time LONGEST_GUEST_FETCH = SECONDS(20); /* for one that is not listed, since anybody can join */
/* An item is final from this long before it begins: the longest look-ahead, and two ticks. */
enum { COMMIT_FRAMES = LOOK_AHEAD_MAX_FRAMES + SONG_RATE / 2 };

static playlist_item *copy_items(const playlist_item *items, int count) {
    return memcpy(memory_new(count + 1, sizeof *items), items, count * sizeof *items);
}

static bool is_new_version(const song_shape *old, const song_shape *latest) {
    return old && latest && old != latest && strcasecmp(song_of_shape(old)->title, song_of_shape(latest)->title) == 0;
}

void song_supply_replace_items(struct session *self, const playlist_item *items, int count) {
    transport *music = &self->music;
    free(music->latest_items);
    free(music->at.list.items);
    music->latest_items = copy_items(items, count);
    music->at.list.items = copy_items(items, count);
    music->at.list.count = count;
    if (!music->has_config_playlist) music->at.list.overlap_frames = music->queue.cross_fade;
}

void song_supply_set_playlist(struct session *self, const playlist *given, frame_time now) {
    transport *music = &self->music;
    playlist *list = &music->at.list;
    const playlist old = *list;
    playlist_item queued[PLAYLIST_MAX_ITEMS];
    const playlist_item *items = given->items;
    int count = given->count;
    music->has_config_playlist = count;
    list->is_shuffled = count && given->is_shuffled;
    if (count) list->overlap_frames = given->overlap_frames;
    if (!count) {
        count = queue_find_songs(music, queued);
        items = queued;
    }
    const bool plays_alike = list->is_shuffled == old.is_shuffled && list->overlap_frames == old.overlap_frames;
    if (plays_alike && count == old.count && (!count || memcmp(items, music->latest_items, count * sizeof *items) == 0))
        return;
    list->items = NULL; /* until they have been compared */
    song_supply_replace_items(self, items, count);
    for (int i = 0; count == old.count && i < count; i++)
        if (is_new_version(old.items[i].song, items[i].song)) list->items[i] = old.items[i];
    free(old.items);
    if (list->next >= count) list->next = 0;
    music->recovery.given_up_until = 0;
    music->at.song_is_chosen &= count && (!old.next_frame || playlist_next_song(list));
    if (!playlist_next_song(list))
        list->next_frame = list->next = 0;
    else if (count != old.count)
        transport_find_place(self, now);
    /* No item follows this pause any more. */
    const bool is_stuck =
        !list->next_frame && transport_runs(music) && !transport_last(music)->playing && !music->awaited;
    if (is_stuck && music->state == TRANSPORT_RECOVERING) transport_start_afresh(music);
    if (is_stuck) music->state = TRANSPORT_WAITING;
    session_report(self, SESSION_CHANGED, NULL, now);
}

const playlist *song_supply_playlist(const struct session *self) { return &self->music.at.list; }

static void fetch(struct session *self, const song *packed, bool is_asked, frame_time now) {
    self->music.coming.packed = packed;
    self->music.coming.is_asked = is_asked;
    self->music.coming.since = now;
    if (is_asked) self->music.coming.late_key = (hash){""};
    session_report(self, SESSION_CHANGED, NULL, now);
}

void song_supply_fetch_and_play(struct session *self, const song *packed, frame_time now) {
    fetch(self, packed, true, now);
}

const song *song_supply_coming(const struct session *self) { return self->music.coming.packed; }

int song_supply_count_fetching(const struct session *self, frame_time now) {
    const bool waits_for_guests = self->mode != SEATS_PINNED && now < self->music.coming.since + LONGEST_GUEST_FETCH;
    int count = 0;
    for (int i = 0; i < self->seat_count; i++) {
        const speaker *seated = self->seated[i];
        count += !seated->away && (seated->listed || waits_for_guests) &&
                 seated->report.fetched_id != self->music.coming.packed->shape.id;
    }
    return count;
}

static void bring_in_coming(struct session *self, frame_time now) {
    transport *music = &self->music;
    const song *packed = music->coming.packed;
    if (!packed || (song_supply_count_fetching(self, now) && now < music->coming.since + LONGEST_FETCH)) return;
    if (music->coming.is_asked) {
        /* The longest look-ahead, because every speaker has to decode its first segments. */
        transport_begin_request(self, now);
        if (transport_change_song(music, packed, now + LOOK_AHEAD_MAX_FRAMES) == REQUEST_REFUSED) return;
    }
    for (int i = 0; i < music->at.list.count; i++)
        if (music->latest_items[i].song == &packed->shape) music->at.list.items[i] = music->latest_items[i];
    music->coming.packed = NULL;
    music->recovery.given_up_until = 0;
    session_notice(self, now, "%s has been fetched", packed->title);
    session_report(self, SESSION_CHANGED, NULL, now);
}

void song_supply_tick(struct session *self, frame_time now) {
    transport *music = &self->music;
    if (music->state == TRANSPORT_RECOVERING) return;
    request_forget_past(&music->at.line, now);
    transport_commit(self, now + COMMIT_FRAMES, now);
    bring_in_coming(self, now);
    for (int i = 0; !music->coming.packed && i < music->at.list.count; i++) {
        const song_shape *latest = music->latest_items[i].song;
        if (latest == music->at.list.items[i].song) continue;
        session_notice(self, now, "the speakers are fetching a new version of %s", song_of_shape(latest)->title);
        fetch(self, song_of_shape(latest), false, now);
    }
    transport_settle(self, now);
}
