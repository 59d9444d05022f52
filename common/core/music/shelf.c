#include "core/music/shelf.h"

#include <stddef.h>
#include <string.h>

#include "core/music/spans.h"

/* What a cross-fade may still be reading. */
enum { BEHIND_FRAMES = SONG_RATE / 20 };

enum { INDEX_SIZE = 2 * SHELF_CAPACITY };

typedef struct {
    shelf_needs *needs;
    int first; /* of the keys that are being added */
    int64_t from_frame;
    int32_t needed_in[SHELF_CAPACITY]; /* frames from then, for those keys */
} listing;

static void list_key(listing *self, segment_key key, int32_t needed_in) {
    shelf_needs *needs = self->needs;
    int hole = 0;
    while (hole < needs->count && !segment_key_equal(key, needs->keys[hole])) hole++;
    if (hole == SHELF_CAPACITY) hole--; /* the latest makes way */
    if (hole < self->first || (hole < needs->count && self->needed_in[hole] <= needed_in)) return;
    needs->count += hole == needs->count;
    for (; hole > self->first && self->needed_in[hole - 1] > needed_in; hole--) {
        needs->keys[hole] = needs->keys[hole - 1];
        self->needed_in[hole] = self->needed_in[hole - 1];
    }
    needs->keys[hole] = key;
    self->needed_in[hole] = needed_in;
}

static void list_span(void *context, const score_span *span) {
    listing *self = context;
    const int64_t needed_in = span->frames.from > self->from_frame ? span->frames.from - self->from_frame : 0;
    for (layer_set layers = span->layers; layers; layers &= layers - 1)
        list_key(self, (segment_key){span->song_id, span->arrangement, __builtin_ctzll(layers), span->index},
                 (int32_t)needed_in);
}

static void list_segments(const score *music, int parts, frame_range range, shelf_needs *needs) {
    listing found = {needs, needs->count, range.from, {0}};
    spans_visit(music, parts, range, list_span, &found);
}

static void add_needs(const score *music, int parts, int ahead_frames, shelf_needs *needs) {
    if (!music) return;
    const int64_t from_frame = needs->frame - BEHIND_FRAMES - routing_longest_delay_frames(&music->routes);
    list_segments(music, parts, (frame_range){from_frame, needs->frame + ahead_frames}, needs);
}

static void add_standby(const score *music, shelf_needs *needs) {
    int room = SHELF_STANDBY_CUES;
    for (const standby_song *each = music->standby; each < music->standby + music->standby_count; each++)
        for (int i = 0; each->is_bank && each->song && i < each->song->arrangement_count && room; i++, room--) {
            const segment_key key = {.song_id = each->song->id, .arrangement = i};
            if (needs->count < SHELF_CAPACITY && !segment_key_is_among(key, needs->keys, needs->count))
                needs->keys[needs->count++] = key;
        }
}

void shelf_find_needs_of_two(const score *playing, int playing_ahead_frames, const score *coming, int64_t frame,
                             shelf_needs *needs) {
    needs->count = 0;
    needs->frame = frame;
    add_needs(coming, SPANS_OF_TIMELINE | SPANS_OF_LAYERS, SHELF_AHEAD_FRAMES, needs);
    add_needs(playing, SPANS_OF_TIMELINE | SPANS_OF_LAYERS, playing_ahead_frames, needs);
    needs->layer_count = needs->count;
    add_needs(playing, SPANS_OF_ALL, playing_ahead_frames, needs);
    needs->playing_count = needs->count;
    add_standby(playing, needs);
}

void shelf_find_needs(const score *music, int64_t frame, int ahead_frames, shelf_needs *needs) {
    shelf_find_needs_of_two(music, ahead_frames, NULL, frame, needs);
}

static int slot_of(segment_key key) {
    const uint32_t place =
        (uint32_t)(key.index * SONG_MAX_ARRANGEMENTS + key.arrangement) * SONG_MAX_LAYERS + (uint32_t)key.layer;
    return (int)((((uint32_t)key.song_id + place) * UINT32_C(0x9e3779b9) >> 16) % INDEX_SIZE);
}

const segment_audio *shelf_find(const shelf *held, segment_key key) {
    for (int slot = slot_of(key), place; (place = held->index[slot]); slot = (slot + 1) % INDEX_SIZE)
        if (place <= held->count && segment_key_equal(held->segments[place - 1].key, key))
            return &held->segments[place - 1];
    return NULL;
}

static void make_index(shelf *held) {
    memset(held->index, 0, sizeof held->index);
    for (int i = 0; i < held->count; i++) {
        int slot = slot_of(held->segments[i].key);
        while (held->index[slot]) slot = (slot + 1) % INDEX_SIZE;
        held->index[slot] = (uint16_t)(i + 1);
    }
}

bool shelf_has_first(const shelf *held, const shelf_needs *needs) {
    layer_set seen = 0;
    for (const segment_key *key = needs->keys; key < needs->keys + needs->layer_count; key++) {
        if (!(seen >> key->layer & 1) && !shelf_has(held, *key)) return false;
        seen |= (layer_set)1 << key->layer;
    }
    return true;
}

bool shelf_can_play(const shelf *held, const score *music, int64_t frame) {
    shelf_needs needs;
    needs.count = 0;
    list_segments(music, SPANS_OF_TIMELINE | SPANS_OF_LAYERS, (frame_range){frame, frame + 1}, &needs);
    needs.layer_count = needs.count;
    return shelf_has_first(held, &needs);
}

bool shelf_take_surplus(shelf *held, const shelf_needs *needs, segment_audio *taken) {
    layer_set layers = 0;
    int wanted = held->count;
    for (int i = 0; i < needs->count; i++) {
        if (i < needs->layer_count) layers |= (layer_set)1 << needs->keys[i].layer;
        wanted += !shelf_has(held, needs->keys[i]);
    }
    const int room =
        SHELF_SEGMENTS_PER_LAYER * (layers ? __builtin_popcountll(layers) : 1) + needs->count - needs->layer_count;
    if (wanted <= room && wanted <= SHELF_CAPACITY) return false;
    for (int i = 0; i < held->count; i++) {
        if (segment_key_is_among(held->segments[i].key, needs->keys, needs->count)) continue;
        *taken = held->segments[i];
        memmove(&held->segments[i], &held->segments[i + 1], (--held->count - i) * sizeof *held->segments);
        make_index(held);
        return true;
    }
    return false;
}

bool shelf_add(shelf *held, segment_audio segment) {
    if (held->count == SHELF_CAPACITY) return false;
    held->segments[held->count++] = segment;
    make_index(held);
    return true;
}

void shelf_clear(shelf *held, void (*release)(void *samples)) {
    while (held->count) release(held->segments[--held->count].samples);
}

void shelf_copy(shelf *to, const shelf *from) {
    memcpy(to, from, offsetof(shelf, segments) + from->count * sizeof *from->segments);
}
