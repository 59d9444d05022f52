#include "core/music/playlist.h"

#include <string.h>

#include "core/dice.h"
#include "core/music/shuffle.h"
#include "core/music/song_place.h"

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static bool is_passed_over(const playlist_item *item) { return !item->song && !item->pause_frames; }

/* A shuffle moves songs only, so the item that is written in a place tells whether that place has a song. */
static bool has_song(const playlist *self) {
    for (int i = 0; i < self->count; i++)
        if (self->items[i].song) return true;
    return false;
}

void playlist_step(playlist *self, int items) {
    for (self->next += items; self->next < 0; self->round--) self->next += self->count;
    for (; self->next >= self->count; self->round++) self->next -= self->count;
}

void playlist_skip_pauses(playlist *self) {
    while (!self->items[self->next].song) playlist_step(self, 1);
}

const playlist_item *playlist_next_song(const playlist *self) {
    if (!has_song(self)) return NULL;
    playlist ahead = *self;
    playlist_skip_pauses(&ahead);
    if (!self->is_shuffled) return &self->items[ahead.next];
    uint8_t items[PLAYLIST_MAX_ITEMS];
    shuffle_round(self, ahead.round, items);
    return &self->items[items[ahead.next]];
}

void playlist_skip_song(playlist *self) {
    playlist_skip_pauses(self);
    playlist_step(self, 1);
}

bool playlist_go_past(playlist *self, const song_shape *song) {
    uint8_t items[PLAYLIST_MAX_ITEMS];
    shuffle_round(self, self->round, items);
    self->next = song ? self->count - 1 : -1;
    while (self->next >= 0 && self->items[items[self->next]].song != song) self->next--;
    const bool is_found = self->next >= 0;
    playlist_step(self, 1);
    return is_found;
}

/* Different for every item that it will ever play, or near enough. */
static uint32_t turn_of(const playlist *self) { return self->round * PLAYLIST_MAX_ITEMS + (uint32_t)self->next; }

static song_place top_of(const playlist_item *item, uint32_t seed, uint32_t round) {
    song_place top = song_place_top(item->song, item->arrangement, 0, seed, round);
    if (item->arrangement >= 0) top.order_step = -1;
    return top;
}

int64_t playlist_song_frames(const song_shape *song) { return song_place_length(song_place_top(song, -1, 0, 0, 0)); }

/* A song that follows itself is one piece: its free loops, its scatter and its paths run on. */
static timeline_entry next_song_entry(const playlist *self, const timeline_entry *before) {
    const playlist_item *item = playlist_next_song(self);
    const bool runs_on = before && before->playing && before->song == item->song && self->items[self->next].song;
    song_place top = top_of(item, runs_on ? before->seed : dice_mix(self->seed, turn_of(self)),
                            turn_of(self) * (PLAYLIST_MAX_REPEAT + 1));
    if (runs_on) top.age_frames = timeline_age_at(before, self->next_frame);
    return song_place_entry(top, self->next_frame);
}

static bool pauses_next(const playlist *self) {
    int place = self->next;
    while (is_passed_over(&self->items[place])) place = (place + 1) % self->count;
    return !self->items[place].song;
}

/* Of the next item with that entry. */
static int64_t overlap_after(const playlist *self, const timeline_entry *entry) {
    if (!self->overlap_frames || pauses_next(self)) return 0;
    return least(self->overlap_frames, song_place_length(song_place_at(entry, entry->start_frame)) / 3);
}

/* When the next item begins, if it follows that entry. */
static int64_t end_of(const playlist *self, const timeline_entry *entry, int repeat) {
    const int64_t beats = song_place_beats_left(song_place_at(entry, entry->start_frame));
    while (song_shape_frame_of_beat(entry->song, beats * repeat) < PLAYLIST_MIN_FRAMES) repeat++;
    return entry->start_frame + song_shape_frame_of_beat(entry->song, beats * repeat) - overlap_after(self, entry);
}

static void add_pause(playlist *self, timeline_entry *entry) {
    const playlist_item *item = &self->items[self->next];
    dice chance = {~self->seed, turn_of(self)};
    entry->playing = false;
    entry->fade_frames = SONG_JOIN_FRAMES; /* a stop's usual fade would take the end off the piece */
    self->next_frame += item->pause_frames + (int64_t)(dice_share(&chance) * (double)item->pause_spread_frames);
    playlist_step(self, 1);
}

static void add_song(playlist *self, const timeline_entry *before, timeline_entry *entry) {
    const int repeat = playlist_next_song(self)->repeat;
    if (before && timeline_entry_sounds(before))
        entry->overlap_frames = (int)least(overlap_after(self, before),
                                           song_place_end(before, entry->start_frame - 1) - entry->start_frame);
    playlist_step(self, 1);
    self->next_frame = end_of(self, entry, repeat);
}

bool playlist_advance(playlist *self, timeline *line) {
    if (line->count == TIMELINE_MAX_ENTRIES) return false;
    while (is_passed_over(&self->items[self->next])) playlist_step(self, 1);
    const timeline_entry *before = line->count ? &line->entries[line->count - 1] : NULL;
    timeline_entry *entry = &line->entries[line->count++];
    *entry = next_song_entry(self, before);
    if (self->items[self->next].song)
        add_song(self, before, entry);
    else
        add_pause(self, entry);
    return true;
}

bool playlist_start(playlist *self, timeline *line, int64_t frame) {
    if (line->count == TIMELINE_MAX_ENTRIES) return false;
    const int64_t taken = line->entries[line->count - 1].start_frame;
    playlist_skip_pauses(self);
    self->next_frame = frame > taken ? frame : taken + 1;
    return playlist_advance(self, line);
}

void playlist_follow_song(playlist *self, const timeline *line) {
    self->next_frame = end_of(self, &line->entries[line->count - 1], 1);
}

void playlist_follow_from(playlist *self, const timeline *line, int64_t frame) {
    const timeline_entry *last = &line->entries[line->count - 1];
    if (frame < last->start_frame) frame = last->start_frame;
    self->next_frame = song_place_end(last, frame) - overlap_after(self, last);
    if (self->next_frame <= frame) self->next_frame = frame + 1;
}

void playlist_follow_switch(playlist *self, const timeline *line) {
    const timeline_entry *last = &line->entries[line->count - 1];
    const int64_t soonest = last->playing ? timeline_pass_at(last, last->start_frame).end_frame : last->start_frame + 1;
    if (self->next_frame && self->next_frame < soonest) self->next_frame = soonest;
}

static bool is_between_rounds(const playlist *self) {
    return !has_song(&(playlist){.count = self->next, .items = self->items}) ||
           !has_song(&(playlist){.count = self->count - self->next, .items = self->items + self->next});
}

/* From the next item to the same place in the round after. 0 if that differs from round to round. */
static int64_t frames_of_round(playlist list) {
    int64_t frames = 0;
    /* It matters which songs have played already, and in a cross-fade which song comes before a pause. */
    if (list.is_shuffled && (list.overlap_frames || !is_between_rounds(&list))) return 0;
    for (const playlist_item *item = list.items; item < list.items + list.count; item++) {
        if (item->pause_spread_frames) return 0;
        list.next = (int)(item + 1 - list.items) % list.count;
        frames += item->song ? end_of(&list, (timeline_entry[]){song_place_entry(top_of(item, 0, 0), 0)}, item->repeat)
                             : item->pause_frames;
    }
    return frames;
}

void playlist_skip_rounds(playlist *self, int64_t frame) {
    const int64_t round_frames = self->next_frame && self->next_frame < frame ? frames_of_round(*self) : 0;
    /* Two are left to play through, since an entry depends on those before it. */
    const int64_t rounds = round_frames ? (frame - self->next_frame) / round_frames - 2 : 0;
    if (rounds <= 0) return;
    self->next_frame += rounds * round_frames;
    self->round += (uint32_t)rounds;
}

/* Adds it if it is new. False if there is no room. */
static bool add_to_set(const song_shape *song, const song_shape *songs[], int *count, int max_songs) {
    for (int i = 0; i < *count; i++)
        if (songs[i] == song) return true;
    if (*count >= max_songs) return false;
    songs[(*count)++] = song;
    return true;
}

playlist playlist_foretell(playlist self, timeline *line, int max_songs) {
    const song_shape *songs[TIMELINE_MAX_ENTRIES];
    int song_count = 0, kept = line->count;
    playlist rest = self;
    if (!self.next_frame) return (playlist){0};
    for (int i = 0; i < line->count; i++) add_to_set(line->entries[i].song, songs, &song_count, TIMELINE_MAX_ENTRIES);
    while (song_count <= max_songs && playlist_advance(&self, line) &&
           add_to_set(line->entries[line->count - 1].song, songs, &song_count, max_songs))
        if (line->entries[line->count - 1].playing) {
            kept = line->count;
            rest = self;
        }
    line->count = kept;
    for (int i = 0; i < self.count; i++)
        if (self.items[i].song && !add_to_set(self.items[i].song, songs, &song_count, max_songs)) return (playlist){0};
    return rest;
}

bool playlist_extend(playlist *self, timeline *line, int64_t now_frame) {
    /* Further than a speaker loads ahead, and few enough of the shortest items to leave room for the past. */
    enum { AHEAD_FRAMES = 6 * SONG_RATE, MOST_AT_ONCE = 4 * PLAYLIST_MAX_ITEMS };
    int added = 0;
    for (; self->next_frame && self->next_frame <= now_frame + AHEAD_FRAMES && added < MOST_AT_ONCE; added++) {
        playlist_skip_rounds(self, now_frame);
        if (line->count == TIMELINE_MAX_ENTRIES)
            memmove(line->entries, line->entries + 1, --line->count * sizeof *line->entries);
        playlist_advance(self, line);
    }
    return added;
}
