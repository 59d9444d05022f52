#include "client/native/prefetch.h"

#include "client/native/cache.h"
#include "client/native/songs.h"
#include "client/native/supply.h"
#include "core/music/prefetch_order.h"
#include "net/loop.h"
#include "os/memory.h"

/* A cache that has failed is tried again, more and more seldom. */
enum { FIRST_REST_MS = 1000, LONGEST_REST_MS = 60000 };

typedef struct {
    prefetch_order order;
    uint64_t song_id; /* whose manifest is in the cache */
} progress;

static progress reached, after_order;
static supply_order order;
static void (*on_done)(bool ok);
static bool busy;
static uint64_t resting_until_ms, rest_ms = FIRST_REST_MS;

static const hash *name_of(segment_key key) {
    return song_segment(songs_find(key.song_id), key.arrangement, key.layer, key.index);
}

void prefetch_protect(const scene_builder *builder, const shelf_needs *needs) {
    static uint64_t courses[2];
    const score *const scores[] = {&builder->offered, &builder->shown.music};
    size_t room = 0, count = 0;
    bool changed = false;
    segment_key key;
    for (int i = 0; i < 2; i++) {
        prefetch_order rest = {0};
        prefetch_order_next(&rest, scores[i], needs, &key);
        changed |= rest.course != courses[i];
        courses[i] = rest.course;
        room += (size_t)rest.remaining + 1 + TIMELINE_MAX_ENTRIES + 1;
    }
    if (!changed) return;
    uint64_t *prefixes = memory_new(room, sizeof *prefixes), song_id = 0;
    for (int i = 0; i < 2; i++)
        for (prefetch_order rest = {0}; prefetch_order_next(&rest, scores[i], needs, &key);) {
            if (key.song_id != song_id) prefixes[count++] = song_id = key.song_id;
            if (name_of(key)) prefixes[count++] = hash_prefix(name_of(key));
        }
    cache_protect(prefixes, count);
}

static void on_supplied(supply_order *unused, bool ok) {
    (void)unused;
    busy = false;
    if (ok) reached = after_order;
    if (supply_can_cache()) {
        rest_ms = FIRST_REST_MS;
    } else if (!ok) {
        resting_until_ms = uv_now(uv_default_loop()) + rest_ms;
        rest_ms = 2 * rest_ms < LONGEST_REST_MS ? 2 * rest_ms : LONGEST_REST_MS;
    }
    on_done(ok);
}

void prefetch_next(const score *music, const shelf_needs *needs, void (*done)(bool ok)) {
    if (uv_now(uv_default_loop()) < resting_until_ms) return;
    after_order = reached;
    for (segment_key key; prefetch_order_next(&after_order.order, music, needs, &key); reached = after_order) {
        const song *packed = songs_find(key.song_id);
        const bool manifest_first = key.song_id != reached.song_id;
        const hash *name = manifest_first ? &packed->id : name_of(key);
        if (!name) continue; /* a silent segment has no file */
        if (manifest_first) after_order = (progress){reached.order, key.song_id};
        order = (supply_order){.song_id = packed->id, .name = *name, .done = on_supplied};
        on_done = done;
        busy = true;
        supply_start(&order);
        return;
    }
}

bool prefetch_is_busy(void) { return busy; }

bool prefetch_is_over(const score *music, const shelf_needs *needs) {
    return !supply_can_cache() || prefetch_order_is_over(&reached.order, music, needs);
}
