/* What the screen shows. It goes by server time with no trim, so that all screens move together. */

#include "core/music/mixer.h"
#include "web/shim/shim.h"

enum { WAVE_FRAMES = 1024 };

/* All doubles, in the order of core.js. A song's id is its address. */
typedef struct {
    double server_s, song_id, seat, layers_low, layers_high;
    double playing, arrangement, beat, beats, beats_per_bar, beat_s;
    double next_song_id, next_playing, next_arrangement, beats_to_next;
} view;

static double frame_at(double now_ms) {
    return timeline_frame_at(clock_map_server_ns(&page_follower.builder.shown.clock, now_ms * NS_PER_MS));
}

/* A newcomer is shown the place that it is about to take. */
static void describe_seat(view *seen, const score *music, const song_shape *song, int64_t frame) {
    const seating *seats = &music->seats;
    if (!seats->count) return;
    int index = seating_index_at(seats, frame);
    if (index < 0 || !seats->places[index].seat) index = seats->count - 1;
    const layer_set layers = score_layers(music, seats->places[index], song);
    seen->seat = seats->places[index].seat;
    seen->layers_low = (uint32_t)layers;
    seen->layers_high = (uint32_t)(layers >> 32);
}

static void describe_next(view *seen, const song_shape *song, bool playing, int arrangement, double beats) {
    seen->next_song_id = (double)(uintptr_t)song;
    seen->next_playing = playing;
    seen->next_arrangement = arrangement;
    seen->beats_to_next = beats;
}

static void describe_pass(view *seen, const timeline_entry *entry, const timeline_entry *next, double frame) {
    const song_shape *song = entry->song;
    const timeline_pass pass = timeline_pass_at(entry, (int64_t)frame);
    seen->playing = true;
    seen->arrangement = pass.arrangement;
    seen->beat = (frame - (double)pass.start_frame) / song->beat_frames;
    seen->beats = (double)song->arrangements[pass.arrangement].beats;
    const int following = timeline_pass_at(entry, pass.end_frame).arrangement;
    if (next && (next->start_frame <= pass.end_frame || following == pass.arrangement))
        describe_next(seen, next->song, next->playing, next->arrangement,
                      ((double)next->start_frame - frame) / song->beat_frames);
    else if (following != pass.arrangement)
        describe_next(seen, song, true, following, seen->beats - seen->beat);
}

/* NULL until the clock is good and the song is known. */
const view *EXPORT(view_look)(double now_ms) {
    static view seen;
    const timeline *line = &page_follower.builder.shown.music.timeline;
    const double frame = frame_at(now_ms);
    const int index = timeline_index_at(line, (int64_t)frame);
    const timeline_entry *entry = &line->entries[index < 0 ? 0 : index];
    if (!line->count || !entry->song) return NULL;
    seen = (view){.server_s = frame / SONG_RATE,
                  .song_id = (double)(uintptr_t)entry->song,
                  .arrangement = entry->arrangement,
                  .beats_per_bar = entry->song->beats_per_bar,
                  .beat_s = entry->song->beat_frames / SONG_RATE};
    describe_seat(&seen, &page_follower.builder.shown.music, entry->song, (int64_t)frame);
    if (index >= 0 && entry->playing) describe_pass(&seen, entry, index + 1 < line->count ? entry + 1 : NULL, frame);
    return &seen;
}

int EXPORT(view_wave_frames)(void) { return WAVE_FRAMES; }

/* The left channel of this speaker's own sound, from that moment on. */
const float *EXPORT(view_wave)(double now_ms) {
    static float wave[2][WAVE_FRAMES];
    mixer_render(&output_music_scene()->music, &output_music_scene()->held, 0, (int64_t)frame_at(now_ms), WAVE_FRAMES,
                 (float *const[]){wave[0], wave[1]});
    return wave[0];
}
