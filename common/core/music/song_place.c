#include "core/music/song_place.h"

song_place song_place_top(const song_shape *song, int arrangement, int from_step, uint32_t seed, uint32_t round) {
    song_place top = {.song = song,
                      .arrangement = arrangement,
                      .order_step = -1,
                      .seed = song_shape_uses_chance(song) ? seed : 0,
                      .round = song->is_shuffled ? round : 0};
    const song_round order = song_shape_round(song, top.seed, top.round);
    if (arrangement < 0) top.arrangement = song->order_count ? order.arrangements[0] : 0;
    for (int i = 0; i < song->order_count && top.order_step < 0; i++) {
        const int step = ((from_step < 0 ? 0 : from_step) + i) % song->order_count;
        if (order.arrangements[step] == top.arrangement) top.order_step = step;
    }
    return top;
}

song_place song_place_at(const timeline_entry *entry, int64_t frame) {
    if (!entry->playing)
        return (song_place){entry->song, entry->arrangement, entry->order_step, 0, entry->seed, entry->round, 0};
    const timeline_pass pass = timeline_pass_at(entry, frame);
    return (song_place){entry->song,
                        pass.arrangement,
                        pass.order_step,
                        frame - pass.start_frame,
                        entry->seed,
                        pass.round,
                        timeline_age_at(entry, frame)};
}

static int64_t beats_of_steps(song_place place, int from_step, int to_step) {
    const song_round order = song_shape_round(place.song, place.seed, place.round);
    int64_t beats = 0;
    for (int i = from_step; i < to_step; i++) beats += place.song->arrangements[order.arrangements[i]].beats;
    return beats;
}

int64_t song_place_frames(song_place place) {
    return song_shape_frame_of_beat(place.song, beats_of_steps(place, 0, place.order_step)) + place.into_pass;
}

int64_t song_place_beats_left(song_place place) {
    return place.order_step < 0 ? place.song->arrangements[place.arrangement].beats
                                : beats_of_steps(place, place.order_step, place.song->order_count);
}

int64_t song_place_length(song_place place) {
    if (place.order_step > 0) place.order_step = 0;
    return song_shape_frame_of_beat(place.song, song_place_beats_left(place));
}

song_place song_place_seek(song_place from, int64_t frames) {
    song_place top = song_place_top(from.song, from.order_step < 0 ? from.arrangement : -1, 0, from.seed, from.round);
    if (from.order_step < 0) top.order_step = -1;
    top.age_frames = from.age_frames - song_place_frames(from);
    const timeline_entry entry = song_place_entry(top, 0);
    return song_place_at(&entry, frames);
}

timeline_entry song_place_entry(song_place place, int64_t frame) {
    return (timeline_entry){.start_frame = frame,
                            .song = place.song,
                            .playing = true,
                            .arrangement = place.arrangement,
                            .order_step = place.order_step,
                            .grid_frame = frame - place.into_pass,
                            .seed = place.seed,
                            .round = place.round,
                            .age_frames = place.age_frames > place.into_pass ? place.age_frames - place.into_pass : 0};
}

int64_t song_place_end(const timeline_entry *entry, int64_t frame) {
    const int64_t beat = timeline_pass_at(entry, frame).start_beat + song_place_beats_left(song_place_at(entry, frame));
    return entry->grid_frame + song_shape_frame_of_beat(entry->song, beat);
}
