#include "core/music/timeline.h"

#include <string.h>

/* What a double, and so JavaScript, holds exactly, with room for sums. */
static const int64_t MAX_FRAME = INT64_C(1) << 51;

int timeline_index_at(const timeline *line, int64_t frame) {
    int index = line->count - 1;
    while (index >= 0 && line->entries[index].start_frame > frame) index--;
    return index;
}

static bool is_in_range(int64_t frame) { return frame > -MAX_FRAME && frame < MAX_FRAME; }

bool timeline_entry_is_valid(const timeline_entry *entry) {
    const song_shape *song = entry->song;
    if (!is_in_range(entry->start_frame) || !is_in_range(entry->grid_frame)) return false;
    if (entry->fade_frames < 0 || entry->fade_frames > TIMELINE_MAX_FADE_FRAMES) return false;
    if (entry->overlap_frames < 0 || entry->overlap_frames > TIMELINE_MAX_FADE_FRAMES) return false;
    if (!song) return true;
    if (entry->arrangement < 0 || entry->arrangement >= song->arrangement_count) return false;
    if (entry->order_step < -1 || entry->order_step >= song->order_count) return false;
    if (entry->order_step >= 0 && song->order[entry->order_step] != entry->arrangement) return false;
    return entry->origin_beat >= 0 &&
           entry->origin_beat <= song_shape_beat_at_frame(song, entry->start_frame - entry->grid_frame);
}

timeline_pass timeline_pass_at(const timeline_entry *entry, int64_t frame) {
    const song_shape *song = entry->song;
    const int64_t beat = song_shape_beat_at_frame(song, frame - entry->grid_frame);
    timeline_pass pass = {.arrangement = entry->arrangement, .order_step = entry->order_step};

    int64_t cycle_beats = pass.order_step < 0 ? song->arrangements[pass.arrangement].beats : 0;
    for (int step = 0; pass.order_step >= 0 && step < song->order_count; step++)
        cycle_beats += song->arrangements[song->order[step]].beats;
    int64_t beats_in = cycle_beats ? (beat - entry->origin_beat) % cycle_beats : 0;
    while (beats_in >= song->arrangements[pass.arrangement].beats) {
        beats_in -= song->arrangements[pass.arrangement].beats;
        if (++pass.order_step == song->order_count) pass.order_step = 0;
        pass.arrangement = song->order[pass.order_step];
    }

    pass.start_beat = beat - beats_in;
    pass.start_frame = entry->grid_frame + song_shape_frame_of_beat(song, pass.start_beat);
    pass.end_frame = entry->grid_frame +
                     song_shape_frame_of_beat(song, pass.start_beat + song->arrangements[pass.arrangement].beats);
    return pass;
}

int timeline_beat_of_pass(const timeline_entry *entry, const timeline_pass *pass, int64_t frame) {
    return (int)(song_shape_beat_at_frame(entry->song, frame - entry->grid_frame) - pass->start_beat);
}

int64_t timeline_next_point(const timeline_entry *entry, switch_point point, int64_t frame) {
    const song_shape *song = entry->song;
    if (point == SWITCH_ON_PHRASE) {
        const timeline_pass pass = timeline_pass_at(entry, frame);
        return pass.start_frame == frame ? frame : pass.end_frame;
    }
    const int every = point == SWITCH_ON_BAR && song_shape_has_tempo(song) ? song->beats_per_bar : 1;
    const int64_t next_beat = song_shape_beat_at_frame(song, frame - 1 - entry->grid_frame) + 1;
    return entry->grid_frame + song_shape_frame_of_beat(song, (next_beat + every - 1) / every * every);
}

int64_t timeline_next_bar(const timeline *line, int64_t frame) {
    for (int index = timeline_index_at(line, frame); index >= 0 && timeline_entry_sounds(&line->entries[index]);) {
        const int64_t bar = timeline_next_point(&line->entries[index], SWITCH_ON_BAR, frame);
        if (++index == line->count || bar <= line->entries[index].start_frame) return bar;
        frame = line->entries[index].start_frame;
    }
    return frame;
}

void timeline_shift(timeline *line, int64_t frames) {
    for (int i = 0; i < line->count; i++) {
        line->entries[i].start_frame += frames;
        line->entries[i].grid_frame += frames;
    }
}

bool timeline_extend(timeline *line, int64_t now_frame) {
    /* Further than a speaker loads ahead, and few enough of the shortest items to leave room for the past. */
    enum { AHEAD_FRAMES = 6 * SONG_RATE, SHORTEST_ITEM_FRAMES = SONG_RATE / 2 };
    timeline_entry *last = &line->entries[line->count ? line->count - 1 : 0];
    const int cycle = last->cycle;
    if (cycle < 1 || cycle >= line->count || !is_in_range(now_frame) || last->start_frame > now_frame + AHEAD_FRAMES)
        return false;
    const int64_t period = last->start_frame - last[-cycle].start_frame;
    if (period < (int64_t)cycle * SHORTEST_ITEM_FRAMES) return false;
    if (now_frame > last->start_frame) timeline_shift(line, (now_frame - last->start_frame) / period * period);
    while (last->start_frame <= now_frame + AHEAD_FRAMES) {
        timeline_entry next = last[1 - cycle];
        next.start_frame += period;
        next.grid_frame += period;
        last->cycle = 0;
        if (line->count == TIMELINE_MAX_ENTRIES)
            memmove(line->entries, line->entries + 1, --line->count * sizeof *line->entries);
        *(last = &line->entries[line->count++]) = next;
        last->cycle = cycle;
    }
    return true;
}
