#include "server/session/queue.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "core/dice.h"
#include "os/text.h"
#include "server/session/queue_private.h"
#include "server/session/song_supply.h"
#include "server/session/transport_private.h"

static int count_of(const transport *music) { return (int)json_array_size(music->queue.items); }

static int id_at(const transport *music, int place) {
    return (int)fields_number_or_0(json_array_get(music->queue.items, place), "id");
}

static int place_of(const transport *music, int id) {
    int place = count_of(music) - 1;
    while (place >= 0 && id_at(music, place) != id) place--;
    return place;
}

static hash key_of(const json_t *item) {
    hash key = {""};
    hash_parse(fields_text(item, "song"), &key);
    return key;
}

static const song *song_of(const json_t *item) { return services.find_latest_version((hash[]){key_of(item)}); }

int queue_find_songs(transport *music, playlist_item items[PLAYLIST_MAX_ITEMS]) {
    for (int i = 0; i < count_of(music); i++) {
        json_t *item = json_array_get(music->queue.items, i);
        const song *packed = song_of(item);
        items[i] = (playlist_item){packed ? &packed->shape : NULL, .arrangement = -1, .repeat = 1};
        if (packed) json_object_set_new(item, "title", json_string(packed->title));
        if (!packed && !services.may_come((hash[]){key_of(item)})) json_array_remove(music->queue.items, i--);
    }
    music->queue.revision += count_of(music) || music->at.list.count;
    return count_of(music);
}

/* The item that is playing, or that `play` would start; -1 if that song is not from the queue. */
static int current_place(const transport *music) {
    const playlist *list = &music->at.list;
    if (music->has_config_playlist || !list->count || music->at.song_is_chosen) return -1;
    return list->next_frame ? (list->next + list->count - 1) % list->count : list->next;
}

/* Of what is heard, or 0. */
static int find_current_id(const struct session *self, frame_time now) {
    transport heard = self->music;
    transport_take_back_item(&heard, now);
    return current_place(&heard) < 0 ? 0 : id_at(&heard, current_place(&heard));
}

json_t *queue_describe(const struct session *self, frame_time now) {
    const int current_id = find_current_id(self, now);
    json_t *items = json_array();
    for (int i = 0; i < count_of(&self->music); i++) {
        const json_t *item = json_array_get(self->music.queue.items, i);
        const song *packed = song_of(item);
        json_array_append_new(items,
                              json_pack("{si ss ss? so? sb sb}", "id", id_at(&self->music, i), "title",
                                        fields_text(item, "title"), "artist", packed ? packed->artist : NULL, "seconds",
                                        packed ? wire_seconds(playlist_song_frames(&packed->shape)) : NULL,
                                        "is_missing", !packed, "is_current", id_at(&self->music, i) == current_id));
    }
    return json_pack("{so so}", "queue", items, "cross_fade_s", wire_seconds(self->music.queue.cross_fade));
}

json_t *queue_summarise(const struct session *self, frame_time now) {
    const int current_id = find_current_id(self, now);
    return json_pack("{si si so? sb}", "count", count_of(&self->music), "revision", self->music.queue.revision,
                     "current_id", current_id ? json_integer(current_id) : NULL, "is_in_force",
                     !self->music.has_config_playlist);
}

int queue_find_id(const struct session *self, int id, failure *why) {
    const int place = place_of(&self->music, id);
    if (place < 0) failure_set_as(why, "not_found", "that song is no longer in the queue");
    return place;
}

int queue_find(const struct session *self, const char *words, failure *why) {
    const int count = count_of(&self->music);
    int found = -1, matches = 0;
    if (text_to_int(words, 1, count, &found)) return found - 1;
    for (int i = 0; i < count; i++) {
        if (strcasecmp(fields_text(json_array_get(self->music.queue.items, i), "title"), words) != 0) continue;
        found = i;
        matches++;
    }
    if (matches > 1)
        failure_set(why, "the queue has \"%s\" %d times; give its number", words, matches);
    else if (!matches)
        failure_set_as(why, "not_found", "the queue has no \"%.80s\"; it has %d song%s", words, count,
                       count == 1 ? "" : "s");
    return matches == 1 ? found : -1;
}

/* Where the playlist stands before an edit, by the ids of items. */
typedef struct {
    int current_id, next_id; /* 0 for none */
    bool is_under_way;       /* a song is playing or paused, and goes on to its end */
} bookmark;

static bookmark begin_edit(struct session *self, frame_time now) {
    transport *music = &self->music;
    if (music->has_config_playlist) return (bookmark){0};
    if (music->state != TRANSPORT_RECOVERING) transport_take_back_item(music, transport_begin_request(self, now));
    const int current = current_place(music), count = count_of(music);
    const bool is_under_way = (transport_runs(music) && transport_last(music)->playing) || transport_paused_at(music);
    /* A queue that has not begun starts at its top, whatever is put there. */
    if (!is_under_way && !music->at.list.next) return (bookmark){0};
    const int next = current < 0 ? music->at.list.next : (current + 1) % count;
    return (bookmark){current < 0 ? 0 : id_at(music, current), id_at(music, next), is_under_way};
}

static void finish_edit(struct session *self, bookmark before, frame_time now) {
    transport *music = &self->music;
    transport_position *at = &music->at;
    playlist_item items[PLAYLIST_MAX_ITEMS];
    const int count = queue_find_songs(music, items), current = place_of(music, before.current_id);
    if (!music->has_config_playlist) {
        song_supply_replace_items(self, items, count);
        const bool runs = before.is_under_way && transport_runs(music) && playlist_next_song(&at->list);
        at->song_is_chosen = count && before.is_under_way && current < 0;
        at->list.next = current < 0 ? MAX(place_of(music, before.next_id), 0) : current + runs;
        if (at->list.next == count) at->list.next = 0;
        if (!runs) at->list.next_frame = 0;
        if (runs && music->state != TRANSPORT_RECOVERING)
            playlist_follow_from(&at->list, &at->line, transport_earliest_frame(self, now));
        music->recovery.given_up_until = 0;
    }
    session_report(self, SESSION_CHANGED, NULL, now);
    transport_settle(self, now);
}

bool queue_add(struct session *self, const song *const songs[], int count, int to, frame_time now, failure *why) {
    transport *music = &self->music;
    if (music->has_config_playlist)
        return FAIL_AS(why, "has_playlist", "the config gives this session a playlist, which takes the queue's place");
    if (count_of(music) + count > PLAYLIST_MAX_ITEMS)
        return FAIL_AS(why, "queue_full", "the queue holds at most %d songs, and has %d", PLAYLIST_MAX_ITEMS,
                       count_of(music));
    transport_stop_holding(self, now);
    const bookmark before = begin_edit(self, now);
    if (!music->queue.items) music->queue.items = json_array();
    to = MIN(to, count_of(music));
    for (int i = 0; i < count; i++)
        json_array_insert_new(
            music->queue.items, to + i,
            json_pack("{si ss}", "id", ++music->queue.last_id, "song", services.key_of(songs[i])->text));
    finish_edit(self, before, now);
    return true;
}

static void move(json_t *items, int from, int to) {
    json_t *item = json_incref(json_array_get(items, from));
    json_array_remove(items, from);
    json_array_insert_new(items, MIN((size_t)to, json_array_size(items)), item);
}

void queue_move(struct session *self, int from, int to, frame_time now) {
    const bookmark before = begin_edit(self, now);
    move(self->music.queue.items, from, to);
    finish_edit(self, before, now);
}

void queue_remove(struct session *self, int place, frame_time now) {
    transport *music = &self->music;
    bookmark before = begin_edit(self, now);
    if (id_at(music, place) == before.next_id) before.next_id = id_at(music, (place + 1) % count_of(music));
    json_array_remove(music->queue.items, place);
    finish_edit(self, before, now);
}

void queue_clear(struct session *self, frame_time now) {
    const bookmark before = begin_edit(self, now);
    json_array_clear(self->music.queue.items);
    finish_edit(self, before, now);
}

void queue_shuffle(struct session *self, uint32_t seed, frame_time now) {
    transport *music = &self->music;
    const bookmark before = begin_edit(self, now);
    dice chance = {.seed = seed};
    const int playing_id = before.is_under_way ? before.current_id : 0;
    for (int i = 1; i < count_of(music); i++) move(music->queue.items, i, dice_below(&chance, i + 1));
    if (playing_id) move(music->queue.items, place_of(music, playing_id), 0);
    finish_edit(self, (bookmark){.current_id = playing_id, .is_under_way = before.is_under_way}, now);
}

void queue_set_cross_fade(struct session *self, double seconds, frame_time now) {
    const bookmark before = begin_edit(self, now);
    self->music.queue.cross_fade = (int)SECONDS(seconds);
    self->music.queue.revision++;
    finish_edit(self, before, now);
}

json_t *queue_save(const transport *music) {
    if (!count_of(music) && !music->queue.cross_fade) return NULL;
    return json_pack("{si so*}", "cross_fade", music->queue.cross_fade, "items",
                     count_of(music) ? json_deep_copy(music->queue.items) : NULL);
}

bool queue_restore(struct session *self, const json_t *saved, failure *why) {
    transport *music = &self->music;
    json_t *items = NULL;
    playlist_item found[PLAYLIST_MAX_ITEMS];
    if (!fields_int(saved, "cross_fade", 0, QUEUE_MAX_CROSS_FADE_S * SONG_RATE, &music->queue.cross_fade, why) ||
        !fields_list(saved, "items", PLAYLIST_MAX_ITEMS, &items, why))
        return false;
    music->queue.items = json_array();
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        int id = 0;
        if (!fields_int(item, "id", 1, INT32_MAX / 2, &id, why) || !id || place_of(music, id) >= 0)
            return FAIL(why, "item %zu of the queue has no id of its own", i + 1);
        json_array_append_new(music->queue.items, json_deep_copy(item));
        music->queue.last_id = MAX(music->queue.last_id, id);
    }
    if (!music->has_config_playlist) song_supply_replace_items(self, found, queue_find_songs(music, found));
    return true;
}
