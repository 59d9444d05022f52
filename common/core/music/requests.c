#include "core/music/requests.h"

#include <assert.h>
#include <string.h>

/* The entry that a request follows, and the first frame after it that is free. */
typedef struct {
    int index;
    timeline_entry entry;
    int64_t frame;
} footing;

static footing find_footing(const timeline *line, int64_t earliest_frame) {
    assert(line->count > 0);
    int index = line->count - 1;
    if (index > 0 && line->entries[index].replaceable && line->entries[index].start_frame > earliest_frame) index--;
    const int64_t taken = line->entries[index].start_frame;
    return (footing){index, line->entries[index], earliest_frame > taken ? earliest_frame : taken + 1};
}

static int64_t append(timeline *line, int after_index, timeline_entry entry) {
    if (after_index + 1 == TIMELINE_MAX_ENTRIES) return REQUEST_REFUSED;
    line->entries[after_index + 1] = entry;
    line->count = after_index + 2;
    return entry.start_frame;
}

static timeline_entry from_the_top(song_place top, bool playing, int64_t frame) {
    timeline_entry entry = song_place_entry(top, frame);
    entry.playing = playing;
    return entry;
}

/* An entry that keeps the grid, the age and the luck of the one before it. */
static timeline_entry going_on(const timeline_entry *before, const timeline_pass *pass, int arrangement,
                               int64_t frame) {
    timeline_entry entry =
        song_place_entry(song_place_top(before->song, arrangement, pass->order_step, before->seed, pass->round), frame);
    entry.grid_frame = before->grid_frame;
    entry.age_frames = before->age_frames;
    return entry;
}

static song_place top_within(const timeline_entry *entry, int arrangement, uint32_t seed) {
    return song_place_top(entry->song, arrangement, entry->order_step, seed, entry->round);
}

int64_t request_song(timeline *line, const song_shape *song, int64_t earliest_frame) {
    const footing at = line->count ? find_footing(line, earliest_frame) : (footing){-1, {0}, earliest_frame};
    const int64_t frame = at.entry.playing ? timeline_next_point(&at.entry, SWITCH_ON_BAR, at.frame) : at.frame;
    return append(line, at.index, from_the_top(song_place_top(song, -1, 0, line->seed, 0), at.entry.playing, frame));
}

int64_t request_play(timeline *line, int64_t earliest_frame) {
    const footing at = find_footing(line, earliest_frame);
    if (at.entry.playing) return at.entry.start_frame;
    return append(line, at.index,
                  from_the_top(top_within(&at.entry, at.entry.arrangement, line->seed), true, at.frame));
}

int64_t request_stop(timeline *line, int64_t earliest_frame) {
    const footing at = find_footing(line, earliest_frame);
    if (!at.entry.playing) return at.entry.start_frame;
    const timeline_pass pass = timeline_pass_at(&at.entry, at.frame - 1);
    const song_place top = song_place_top(at.entry.song, pass.arrangement, pass.order_step, at.entry.seed, pass.round);
    return append(line, at.index, from_the_top(top, false, at.frame));
}

int64_t request_place(timeline *line, song_place place, int64_t earliest_frame) {
    const footing at = find_footing(line, earliest_frame);
    return append(line, at.index, song_place_entry(place, at.frame));
}

void request_take_back_switch(timeline *line, int64_t earliest_frame) {
    line->count = find_footing(line, earliest_frame).index + 1;
}

int64_t request_switch(timeline *line, int arrangement, switch_point point, int64_t earliest_frame) {
    const footing at = find_footing(line, earliest_frame);
    const song_shape *song = at.entry.song;
    assert(arrangement >= 0 && arrangement < song->arrangement_count);
    if (!at.entry.playing)
        return append(line, at.index, from_the_top(top_within(&at.entry, arrangement, at.entry.seed), false, at.frame));

    const int64_t frame = timeline_next_point(&at.entry, point, at.frame);
    const timeline_pass pass = timeline_pass_at(&at.entry, frame);
    if (pass.arrangement == arrangement) {
        line->count = at.index + 1;
        return frame;
    }
    const int64_t beat = song_shape_beat_at_frame(song, frame - at.entry.grid_frame);
    const int64_t beats = song->arrangements[arrangement].beats;
    /* Pieces with no tempo share a position only if they are equally long, as other mixes of one recording are. */
    const bool shares_position = !song->is_section[arrangement] &&
                                 (song_shape_has_tempo(song) || beats == song->arrangements[pass.arrangement].beats);
    timeline_entry entry = going_on(&at.entry, &pass, arrangement, frame);
    entry.replaceable = true;
    entry.origin_beat = beat - (shares_position ? (beat - pass.start_beat) % beats : 0);
    return append(line, at.index, entry);
}

int64_t request_hold(timeline *line, bool holds, int64_t earliest_frame) {
    timeline_entry *last = &line->entries[line->count - 1];
    if (!last->playing) return earliest_frame;
    const bool is_pending = last->start_frame > earliest_frame;
    const int64_t frame = is_pending ? last->start_frame : earliest_frame + 1;
    const timeline_pass pass = timeline_pass_at(last, frame);
    timeline_entry entry = going_on(last, &pass, pass.arrangement, frame);
    if (holds) entry.order_step = -1;
    if (is_pending) last->order_step = entry.order_step;
    if (is_pending || entry.order_step == pass.order_step) return frame;
    entry.origin_beat = pass.start_beat;
    return append(line, line->count - 1, entry);
}

/* Whether the entry before this one may still be heard at `frame`, in a cross-fade or by a tail. */
static bool follows_a_sound(const timeline_entry *entry, int64_t frame) {
    const song_shape *song = entry[-1].song;
    for (int i = 0; song && i < song->arrangement_count; i++)
        if (entry->start_frame + song->tail_frames[i] > frame) return true;
    return entry->start_frame + entry->overlap_frames > frame;
}

void request_forget_past(timeline *line, int64_t now_frame) {
    int first = timeline_index_at(line, now_frame - LOOK_BACK_FRAMES);
    if (first > 0 && follows_a_sound(&line->entries[first], now_frame - LOOK_BACK_FRAMES)) first--;
    for (int i = first - 1; i >= 0; i--) {
        const timeline_entry *entry = &line->entries[i];
        if (entry->playing && entry->start_frame + entry->fade_frames > now_frame - LOOK_BACK_FRAMES) first = i;
    }
    if (first <= 0) return;
    line->count -= first;
    memmove(line->entries, line->entries + first, line->count * sizeof *line->entries);
}
