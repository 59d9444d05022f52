#include "tests/support/made_song.h"

#include <math.h>
#include <stdlib.h>

song_shape made_song_shape(double bpm, int beats_per_bar, int bars, int layers, int arrangements) {
    song_shape song = {.id = 1,
                       .beat_frames = bpm > 0 ? song_shape_beat_frames(bpm, 4) : 1,
                       .beats_per_bar = bpm > 0 ? beats_per_bar : 0,
                       .layer_count = layers,
                       .arrangement_count = arrangements};
    const int64_t beats = bpm > 0 ? bars * beats_per_bar : bars, frames = song_shape_frame_of_beat(&song, beats);
    const int64_t segments = (frames + SONG_MAX_SEGMENT_FRAMES - 1) / SONG_MAX_SEGMENT_FRAMES;
    for (int i = 0; i < arrangements; i++)
        song.arrangements[i] = (arrangement_shape){beats, frames, (int32_t)((frames + segments - 1) / segments)};
    return song;
}

static segment_audio make_segment(const song_shape *song, segment_key key, int channels, stem_formula formula) {
    const int64_t length = song->arrangements[key.arrangement].segment_frames;
    const int frames = SEGMENT_LEAD_FRAMES + (int)length + SEGMENT_SPARE_FRAMES;
    int16_t *samples = calloc((size_t)channels * frames, sizeof *samples);
    if (!samples) abort();
    for (int c = 0; c < channels; c++)
        for (int i = 0; i < frames; i++) {
            const int64_t frame = key.index * length - SEGMENT_LEAD_FRAMES + i;
            samples[c * frames + i] =
                (int16_t)lrint(SEGMENT_FULL_SCALE * formula(song, key.arrangement, key.layer, c, frame));
        }
    segment_audio made = {key, channels, frames, samples, 0};
    segment_audio_measure(&made);
    return made;
}

void made_song_shelve(shelf *held, const song_shape *song, int channels, stem_formula formula) {
    for (segment_key key = {.song_id = song->id}; key.arrangement < song->arrangement_count; key.arrangement++)
        for (key.layer = 0; key.layer < song->layer_count; key.layer++)
            for (key.index = 0; key.index < song_shape_segment_count(song, key.arrangement); key.index++)
                if (!shelf_add(held, make_segment(song, key, channels, formula))) abort();
}

void made_song_clear(shelf *held) { shelf_clear(held, free); }

score made_song_score(int seat) {
    score music = {.seats = {1, {{.start_frame = -SONG_RATE, .seat = seat}}}};
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++) music.layer_gains[layer] = 1;
    return music;
}
