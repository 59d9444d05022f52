#include "core/music/song_place.h"

song_place song_place_at(const timeline_entry *entry, int64_t frame) {
    if (!entry->playing) return (song_place){entry->song, entry->arrangement, entry->order_step, 0};
    const timeline_pass pass = timeline_pass_at(entry, frame);
    return (song_place){entry->song, pass.arrangement, pass.order_step, frame - pass.start_frame};
}

static int64_t frames_before_step(const song_shape *song, int step) {
    int64_t beats = 0;
    for (int i = 0; i < step; i++) beats += song->arrangements[song->order[i]].beats;
    return song_shape_frame_of_beat(song, beats);
}

int64_t song_place_frames(song_place place) {
    return frames_before_step(place.song, place.order_step) + place.into_pass;
}

int64_t song_place_length(song_place place) {
    return place.order_step < 0 ? place.song->arrangements[place.arrangement].frames
                                : frames_before_step(place.song, place.song->order_count);
}

song_place song_place_seek(song_place from, int64_t frames) {
    const song_shape *song = from.song;
    const bool in_order = from.order_step >= 0;
    const timeline_entry top =
        song_place_entry((song_place){song, in_order ? song->order[0] : from.arrangement, in_order ? 0 : -1, 0}, 0);
    return song_place_at(&top, frames);
}

timeline_entry song_place_entry(song_place place, int64_t frame) {
    return (timeline_entry){.start_frame = frame,
                            .song = place.song,
                            .playing = true,
                            .arrangement = place.arrangement,
                            .order_step = place.order_step,
                            .grid_frame = frame - place.into_pass};
}

int64_t song_place_end(const timeline_entry *entry, int64_t frame) {
    const song_shape *song = entry->song;
    const timeline_pass pass = timeline_pass_at(entry, frame);
    int64_t beat = pass.start_beat + song->arrangements[pass.arrangement].beats;
    for (int step = pass.order_step + 1; step > 0 && step < song->order_count; step++)
        beat += song->arrangements[song->order[step]].beats;
    return entry->grid_frame + song_shape_frame_of_beat(song, beat);
}
