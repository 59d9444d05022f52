#include "core/music/shelf.h"

#include <string.h>

/* What a cross-fade may still be reading. */
enum { BEHIND_FRAMES = SONG_RATE / 20 };

void shelf_add_needs(const score *music, int64_t frame, int ahead_frames, shelf_needs *needs) {
    const int64_t from_frame = frame - BEHIND_FRAMES - routing_longest_delay_frames(&music->routes);
    needs->frame = frame;
    needs->count =
        score_list_segments(music, from_frame, frame + ahead_frames, needs->keys, needs->count, SHELF_CAPACITY);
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

void shelf_clear(shelf *held, void (*release)(void *samples)) {
    while (held->count) release(held->segments[--held->count].samples);
}
