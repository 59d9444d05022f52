#include "core/music/song_shape.h"

#include <math.h>
#include <string.h>

#include "core/dice.h"

double song_shape_beat_frames(double bpm, int beat_unit) { return 60.0 * SONG_RATE / bpm * 4 / beat_unit; }

int64_t song_shape_frame_of_beat(const song_shape *song, int64_t beat) {
    return (int64_t)floor((double)beat * song->beat_frames + 0.5);
}

int64_t song_shape_beat_at_frame(const song_shape *song, int64_t frame) {
    const int64_t beat = (int64_t)floor((double)frame / song->beat_frames + 0.5);
    return song_shape_frame_of_beat(song, beat) > frame ? beat - 1 : beat;
}

static int count_segments(const arrangement_shape *shape) {
    return (int)((shape->frames + shape->segment_frames - 1) / shape->segment_frames);
}

int song_shape_segment_count(const song_shape *song, int arrangement) {
    return count_segments(&song->arrangements[arrangement]);
}

int song_shape_stored_count(const song_shape *song, int arrangement) {
    const int length = song->arrangements[arrangement].segment_frames;
    return song_shape_segment_count(song, arrangement) + (song->tail_frames[arrangement] + length - 1) / length;
}

int song_shape_stem_count(const song_shape *song, int arrangement, int layer) {
    return song_shape_is_free(song, layer) ? count_segments(&song->free_loops[layer])
                                           : song_shape_stored_count(song, arrangement);
}

song_round song_shape_round(const song_shape *song, uint32_t seed, uint32_t number) {
    song_round round;
    memcpy(round.arrangements, song->order, sizeof round.arrangements);
    dice chance = {.seed = dice_mix(seed, number)};
    for (int step = 1; song->is_shuffled && step < song->order_count; step++) {
        const int other = dice_below(&chance, step + 1);
        round.arrangements[step] = round.arrangements[other];
        round.arrangements[other] = song->order[step];
    }
    return round;
}
