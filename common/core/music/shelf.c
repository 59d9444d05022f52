#include "core/music/shelf.h"

#include <string.h>

/* What a cross-fade may still be reading. */
enum { BEHIND_FRAMES = SONG_RATE / 20 };

void shelf_add_needs(const score *music, int64_t frame, int ahead_frames, shelf_needs *needs) {
    needs->count = score_list_segments(music, frame - BEHIND_FRAMES, frame + ahead_frames, needs->keys, needs->count,
                                       SHELF_CAPACITY);
}

void shelf_find_needs(const score *music, int64_t frame, int ahead_frames, shelf_needs *needs) {
    needs->count = 0;
    shelf_add_needs(music, frame, ahead_frames, needs);
}

bool shelf_has(const shelf *held, segment_key key) {
    for (int i = 0; i < held->count; i++)
        if (segment_key_equal(held->segments[i].key, key)) return true;
    return false;
}

bool shelf_has_first(const shelf *held, const shelf_needs *needs) {
    layer_set seen = 0;
    for (const segment_key *key = needs->keys; key < needs->keys + needs->count; key++) {
        if (!(seen >> key->layer & 1) && !shelf_has(held, *key)) return false;
        seen |= (layer_set)1 << key->layer;
    }
    return true;
}

bool shelf_take_surplus(shelf *held, const shelf_needs *needs, segment_audio *taken) {
    layer_set layers = 0;
    int wanted = held->count;
    for (int i = 0; i < needs->count; i++) {
        layers |= (layer_set)1 << needs->keys[i].layer;
        wanted += !shelf_has(held, needs->keys[i]);
    }
    if (wanted <= SHELF_SEGMENTS_PER_LAYER * (layers ? __builtin_popcountll(layers) : 1)) return false;
    for (int i = 0; i < held->count; i++) {
        if (segment_key_is_among(held->segments[i].key, needs->keys, needs->count)) continue;
        *taken = held->segments[i];
        memmove(&held->segments[i], &held->segments[i + 1], (--held->count - i) * sizeof *held->segments);
        return true;
    }
    return false;
}

bool shelf_add(shelf *held, segment_audio segment) {
    if (held->count == SHELF_CAPACITY) return false;
    held->segments[held->count++] = segment;
    return true;
}

static void start_tour(shelf_tour *tour, const song_shape *song, layer_set layers, const shelf_needs *needs) {
    *tour = (shelf_tour){layers, {.song_id = song->id}, 0};
    if (needs->count && needs->keys[0].song_id == song->id) tour->next = needs->keys[0];
    tour->next.layer = 0;
    for (int i = 0; i < song->arrangement_count; i++)
        tour->remaining += song_shape_stored_count(song, i) * __builtin_popcountll(layers);
}

static void advance(const song_shape *song, segment_key *key) {
    if (++key->layer < song->layer_count) return;
    key->layer = 0;
    if (++key->index < song_shape_stored_count(song, key->arrangement)) return;
    key->index = 0;
    key->arrangement = (key->arrangement + 1) % song->arrangement_count;
}

bool shelf_tour_next(shelf_tour *tour, const score *music, const shelf_needs *needs, segment_key *key) {
    const song_shape *song = music->plan.count ? music->plan.entries[music->plan.count - 1].song : NULL;
    if (!song || !music->seats.count) return false;
    const layer_set layers = seats_layers(music->seats.places[music->seats.count - 1], song->layer_count);
    if (song->id != tour->next.song_id || layers != tour->layers) start_tour(tour, song, layers, needs);
    if (!tour->remaining) return false;
    tour->remaining--;
    do {
        *key = tour->next;
        advance(song, &tour->next);
    } while (!(layers >> key->layer & 1));
    return true;
}
