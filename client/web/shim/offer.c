/* Builds songs from manifests, and the score from a state message, a field at a time. */
#include <math.h>
#include <stdlib.h>

#include "client/web/shim/shim.h"

static score draft;

static double within(double value, double low, double high) { return fmin(fmax(value, low), high); }

/* `bpm` and `beats_per_bar` are 0 with no tempo. A song that song_finish() accepts is never freed. */
song_shape *EXPORT(song_new)(uint32_t id, double bpm, int beats_per_bar, int beat_unit, int layer_count) {
    song_shape *song = calloc(1, sizeof *song);
    if (!song) abort();
    song->id = id;
    song->beat_frames = beats_per_bar ? song_shape_beat_frames(bpm, beat_unit) : 1;
    song->beats_per_bar = beats_per_bar;
    song->layer_count = layer_count;
    return song;
}

void EXPORT(song_add_arrangement)(song_shape *song, int bars, double frames, int segment_frames, int tail_frames) {
    const int64_t beats = song_shape_has_tempo(song) ? (int64_t)bars * song->beats_per_bar : (int64_t)frames;
    if (song->arrangement_count == SONG_MAX_ARRANGEMENTS) return;
    song->tail_frames[song->arrangement_count] = tail_frames;
    song->arrangements[song->arrangement_count++] = (arrangement_shape){beats, (int64_t)frames, segment_frames};
}

void EXPORT(song_add_step)(song_shape *song, int arrangement) {
    if (song->order_count < SONG_MAX_ORDER) song->order[song->order_count++] = (uint8_t)arrangement;
}

/* False, having freed it, unless it is safe to play. */
bool EXPORT(song_finish)(song_shape *song) {
    if (song_shape_is_valid(song)) return true;
    free(song);
    return false;
}

float EXPORT(gain_of_volume)(double volume) { return score_gain_of_volume(volume); }

void EXPORT(offer_begin)(void) { draft = (score){0}; }

/* `song` is NULL until its manifest has come. */
bool EXPORT(offer_entry)(double start, const song_shape *song, bool playing, int arrangement, int order_step,
                         double grid, double origin_beat, int fade_frames, int cycle) {
    const timeline_entry entry = {.start_frame = (int64_t)start,
                                  .song = song,
                                  .playing = playing,
                                  .arrangement = arrangement,
                                  .order_step = order_step,
                                  .grid_frame = (int64_t)grid,
                                  .origin_beat = (int64_t)origin_beat,
                                  .fade_frames = fade_frames,
                                  .cycle = cycle};
    if (draft.timeline.count == TIMELINE_MAX_ENTRIES || !timeline_entry_is_valid(&entry)) return false;
    draft.timeline.entries[draft.timeline.count++] = entry;
    return true;
}

bool EXPORT(offer_place)(double start, int mode, int seat, int sharers) {
    if (draft.seats.count == SEATING_MAX_PLACES || mode < 0 || mode >= SEAT_MODE_COUNT) return false;
    draft.seats.places[draft.seats.count++] = (seat_place){(int64_t)start, (seat_mode)mode, seat, sharers};
    return true;
}

/* A phone has one output. */
void EXPORT(offer_output)(double gain, double delay_ms) {
    draft.routes.output_count = 1;
    draft.routes.outputs[0] =
        (output_route){.right_channel = 1,
                       .gain = (float)within(gain, -1, 1),
                       .delay_frames = within(delay_ms, 0, ROUTING_MAX_DELAY_MS) * SONG_RATE / 1000};
}

void EXPORT(offer_pins)(const song_shape *song, uint32_t layers_low, uint32_t layers_high) {
    routing *routes = &draft.routes;
    if (!song || routes->song_count == ROUTING_MAX_SONGS) return;
    routes->pins[routes->song_count].song_id = song->id;
    routes->pins[routes->song_count++].layers[0] = (layer_set)layers_high << 32 | layers_low;
}

/* Only the layer's own fader: the volumes are a GainNode's, which acts on what is already queued. */
void EXPORT(offer_level)(int layer, double level) {
    if (layer >= 0 && layer < SONG_MAX_LAYERS) draft.layer_gains[layer] = score_gain_of_volume(level);
}

void EXPORT(offer_finish)(uint32_t epoch, double trim_ms) {
    scene_builder_offer(&builder, epoch, &draft, within(trim_ms, -PLAYER_MAX_TRIM_MS, PLAYER_MAX_TRIM_MS) * NS_PER_MS);
    scene_builder_update(&builder, &server_clock);
}
