#include "core/music/playlist.h"

#include "core/music/song_place.h"

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

const playlist_item *playlist_next_song(const playlist *self) {
    for (int i = 0; i < self->count; i++)
        if (self->items[(self->next + i) % self->count].song) return &self->items[(self->next + i) % self->count];
    return 0;
}

static timeline_entry entry_of(const playlist_item *item, int64_t frame) {
    const song_shape *song = item->song;
    const bool in_order = item->arrangement < 0 && song->order_count;
    return (timeline_entry){.start_frame = frame,
                            .song = song,
                            .playing = true,
                            .arrangement = in_order                ? song->order[0]
                                           : item->arrangement < 0 ? 0
                                                                   : item->arrangement,
                            .order_step = in_order ? 0 : -1,
                            .grid_frame = frame};
}

int64_t playlist_song_frames(const song_shape *song) {
    const timeline_entry entry = entry_of(&(playlist_item){.song = song, .arrangement = -1}, 0);
    return song_place_end(&entry, 0);
}

static int64_t overlap_after(const playlist *self, const timeline_entry *entry) {
    return least(self->overlap_frames, song_place_length(song_place_at(entry, entry->start_frame)) / 3);
}

/* When the item after it begins. */
static int64_t end_of(const playlist *self, const timeline_entry *entry, int repeat) {
    const song_shape *song = entry->song;
    int64_t beats = song->arrangements[entry->arrangement].beats;
    for (int step = entry->order_step + 1; step > 0 && step < song->order_count; step++)
        beats += song->arrangements[song->order[step]].beats;
    while (song_shape_frame_of_beat(song, beats * repeat) < PLAYLIST_MIN_FRAMES) repeat++;
    return entry->start_frame + song_shape_frame_of_beat(song, beats * repeat) - overlap_after(self, entry);
}

bool playlist_advance(playlist *self, timeline *line) {
    if (line->count == TIMELINE_MAX_ENTRIES) return false;
    while (!self->items[self->next].song && !self->items[self->next].pause_frames)
        self->next = (self->next + 1) % self->count;
    const playlist_item *item = &self->items[self->next];
    timeline_entry *entry = &line->entries[line->count++];
    *entry = entry_of(playlist_next_song(self), self->next_frame);
    entry->playing = item->song;
    entry->fade_frames = item->song ? 0 : SONG_JOIN_FRAMES; /* a stop's usual fade would take the end off the piece */
    if (item->song && line->count > 1 && timeline_entry_sounds(entry - 1))
        entry->overlap_frames = (int)least(overlap_after(self, entry - 1),
                                           song_place_end(entry - 1, entry->start_frame - 1) - entry->start_frame);
    self->next_frame = item->song ? end_of(self, entry, item->repeat) : entry->start_frame + item->pause_frames;
    self->next = (self->next + 1) % self->count;
    return true;
}

bool playlist_start(playlist *self, timeline *line, int64_t frame) {
    if (line->count == TIMELINE_MAX_ENTRIES) return false;
    const int64_t taken = line->entries[line->count - 1].start_frame;
    self->next = (int)(playlist_next_song(self) - self->items);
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

static int count_songs(const timeline *line) {
    int songs = 0;
    for (int i = 0; i < line->count; i++) {
        int first = 0;
        while (line->entries[first].song != line->entries[i].song) first++;
        songs += first == i;
    }
    return songs;
}

static int64_t frames_of(const playlist *self, const playlist_item *item) {
    if (!item->song) return item->pause_frames;
    const timeline_entry entry = entry_of(item, 0);
    return end_of(self, &entry, item->repeat);
}

void playlist_skip_rounds(playlist *self, int64_t frame) {
    int64_t round_frames = 0;
    for (int i = 0; self->next_frame && self->next_frame < frame && i < self->count; i++)
        round_frames += frames_of(self, &self->items[i]);
    if (round_frames) self->next_frame += (frame - self->next_frame) / round_frames * round_frames;
}

void playlist_foretell(playlist self, timeline *line, int max_songs) {
    const int first = line->count;
    int kept = first, cycle = 0;
    while (self.next_frame && playlist_advance(&self, line) && count_songs(line) <= max_songs)
        if (line->entries[line->count - 1].playing) kept = line->count;
    line->count = kept;
    for (int i = 0; i < self.count; i++) cycle += self.items[i].song || self.items[i].pause_frames;
    if (kept - first > cycle) line->entries[kept - 1].cycle = cycle;
}
