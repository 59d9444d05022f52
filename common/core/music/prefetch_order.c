#include "core/music/prefetch_order.h"

typedef struct {
    int count;
    struct {
        const song_shape *song;
        layer_set layers;
        int segments;
    } stops[TIMELINE_MAX_ENTRIES + 1 + SCORE_MAX_STANDBY];
    uint64_t digest;
} course;

static void add_song(course *route, const score *music, const song_shape *song, bool is_bank) {
    for (int i = 0; i < route->count; i++)
        if (route->stops[i].song == song) return;
    if (!song || !music->seats.count) return;
    const layer_set layers = is_bank ? 1 : score_layers(music, music->seats.places[music->seats.count - 1], song);
    int segments = 0;
    for (layer_set left = layers; left; left &= left - 1)
        for (int i = 0; i < song->arrangement_count; i++)
            segments += song_shape_stem_count(song, i, __builtin_ctzll(left));
    route->stops[route->count].song = song;
    route->stops[route->count].layers = layers;
    route->stops[route->count++].segments = segments;
    /* Any odd multiplier with mixed bits will do; this is 2^64 over the golden ratio. */
    route->digest = ((route->digest + song->id) * UINT64_C(0x9e3779b97f4a7c15) + layers) * UINT64_C(0x9e3779b97f4a7c15);
}

static course find_course(const score *music, const shelf_needs *needs) {
    course route = {0};
    const int current = timeline_index_at(&music->timeline, needs->frame);
    const int first = current < 0 ? 0 : current;
    if (first < music->timeline.count) add_song(&route, music, music->timeline.entries[first].song, false);
    for (int i = 0; i < music->standby_count; i++)
        add_song(&route, music, music->standby[i].song, music->standby[i].is_bank);
    for (int i = first; i < music->timeline.count; i++) add_song(&route, music, music->timeline.entries[i].song, false);
    add_song(&route, music, music->coming, false);
    return route;
}

static int longest_stem(const song_shape *song, int arrangement) {
    int most = 0;
    for (int layer = 0; layer < song->layer_count; layer++)
        if (song_shape_stem_count(song, arrangement, layer) > most)
            most = song_shape_stem_count(song, arrangement, layer);
    return most;
}

static void advance(const song_shape *song, segment_key *key) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): see prefetch_order_next()
    if (++key->layer < song->layer_count) return;
    key->layer = 0;
    if (++key->index < longest_stem(song, key->arrangement)) return;
    key->index = 0;
    key->arrangement = (key->arrangement + 1) % song->arrangement_count;
}

bool prefetch_order_next(prefetch_order *order, const score *music, const shelf_needs *needs, segment_key *key) {
    const course route = find_course(music, needs);
    if (route.digest != order->course) {
        *order = (prefetch_order){.course = route.digest, .song = -1};
        for (int i = 0; i < route.count; i++) order->remaining += route.stops[i].segments;
    }
    if (!order->remaining) return false;
    /* An equal digest means the same stops, so what remains lies within them. */
    while (!order->left_of_song) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference)
        const uint64_t id = route.stops[++order->song].song->id;
        order->left_of_song = route.stops[order->song].segments;
        order->next = needs->count && needs->keys[0].song_id == id ? needs->keys[0] : (segment_key){.song_id = id};
        order->next.layer = 0;
    }
    order->remaining--;
    order->left_of_song--;
    const song_shape *song = route.stops[order->song].song;
    do {
        *key = order->next;
        advance(song, &order->next);
    } while (!(route.stops[order->song].layers >> key->layer & 1) ||
             key->index >= song_shape_stem_count(song, key->arrangement, key->layer));
    return true;
}

bool prefetch_order_is_over(const prefetch_order *order, const score *music, const shelf_needs *needs) {
    prefetch_order copy = *order;
    return !prefetch_order_next(&copy, music, needs, &(segment_key){0});
}
