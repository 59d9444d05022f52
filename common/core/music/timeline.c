#include "core/music/timeline.h"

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
    if (entry->age_frames < 0 || entry->age_frames >= MAX_FRAME) return false;
    if (!song) return true;
    if (entry->arrangement < 0 || entry->arrangement >= song->arrangement_count) return false;
    if (entry->order_step < -1 || entry->order_step >= song->order_count) return false;
    if (entry->order_step >= 0 &&
        song_shape_round(song, entry->seed, entry->round).arrangements[entry->order_step] != entry->arrangement)
        return false;
    return entry->origin_beat >= 0 &&
           entry->origin_beat <= song_shape_beat_at_frame(song, entry->start_frame - entry->grid_frame);
}

/* Moves the pass on to the one that is `beats` later, and returns how many beats into that one this is. */
static int64_t follow_order(const timeline_entry *entry, int64_t beats, timeline_pass *pass) {
    const song_shape *song = entry->song;
    song_round round = song_shape_round(song, entry->seed, entry->round);
    int64_t round_beats = 0;
    for (int step = 0; step < song->order_count; step++) {
        if (step == entry->order_step) beats += round_beats;
        round_beats += song->arrangements[round.arrangements[step]].beats;
    }
    if (!round_beats) return 0;
    if (song->is_shuffled && beats >= round_beats)
        round = song_shape_round(song, entry->seed, pass->round += (uint32_t)(beats / round_beats));
    beats %= round_beats;
    for (pass->order_step = 0;; pass->order_step++) {
        pass->arrangement = round.arrangements[pass->order_step];
        if (beats < song->arrangements[pass->arrangement].beats) return beats;
        beats -= song->arrangements[pass->arrangement].beats;
    }
}

timeline_pass timeline_pass_at(const timeline_entry *entry, int64_t frame) {
    const song_shape *song = entry->song;
    const int64_t beat = song_shape_beat_at_frame(song, frame - entry->grid_frame), beats = beat - entry->origin_beat;
    timeline_pass pass = {.arrangement = entry->arrangement, .order_step = entry->order_step, .round = entry->round};
    const int64_t beats_in =
        pass.order_step < 0 ? beats % song->arrangements[pass.arrangement].beats : follow_order(entry, beats, &pass);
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

int64_t timeline_find_point(const timeline *line, switch_point point, int64_t frame) {
    for (int index = timeline_index_at(line, frame); index >= 0 && timeline_entry_sounds(&line->entries[index]);) {
        const int64_t found = timeline_next_point(&line->entries[index], point, frame);
        if (++index == line->count || found <= line->entries[index].start_frame) return found;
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
