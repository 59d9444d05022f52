#include "client/native/loader.h"

#include <stdlib.h>

#include "client/native/output.h"
#include "client/native/prefetch.h"
#include "client/native/prober.h"
#include "client/native/songs.h"
#include "client/native/supply.h"
#include "net/loop.h"
#include "os/monotonic.h"
#include "song/segment.h"

enum { MAX_LOADS = 4, RELEASE_POLL_MS = 15, FAILURE_REST_MS = 250 };

/* Downloads queue in front of probes, so fetching ahead waits until the clock has had a quiet start. */
static const double QUIET_START_NS = 1.5e9;

typedef struct {
    supply_order order; /* first, so that the order leads back here */
    const song *packed; /* NULL while the slot is free */
    segment_key key;
    segment_audio audio; /* the pool's until the order is done */
} load;

static scene_builder *builder;
static void (*on_changed)(void);
static shelf_needs needs;
static load loads[MAX_LOADS];
static uv_timer_t timer;
static bool stopped, has_been_ready;

static void on_timer(uv_timer_t *unused) {
    (void)unused;
    loader_update();
}

void loader_init(scene_builder *to_stock, void (*changed)(void)) {
    builder = to_stock;
    on_changed = changed;
    loop_timer_init(&timer, NULL);
}

static void shelve(segment_audio audio) {
    if (!shelf_add(&builder->shown.held, audio)) free(audio.samples);
    builder->shown.revision++;
    on_changed();
}

static bool decode(supply_order *order, const blob *content, failure *why) {
    load *self = (load *)order;
    return segment_decode(self->packed, self->key, content->bytes, content->size, &self->audio, why);
}

static void go_on(bool ok) {
    if (ok)
        loader_update();
    else if (!stopped)
        uv_timer_start(&timer, on_timer, FAILURE_REST_MS, 0);
}

static void on_done(supply_order *order, bool ok) {
    load *self = (load *)order;
    self->packed = NULL;
    if (ok) shelve(self->audio);
    go_on(ok);
}

/* False if the segment is silent, and so has no file. */
static bool start_load(load *slot, segment_key key) {
    const song *packed = songs_find(key.song_id);
    const hash *name = song_segment(packed, key.arrangement, key.layer, key.index);
    if (!name) return false;
    *slot =
        (load){{.song_id = packed->id, .name = *name, .use = decode, .done = on_done}, packed, key, {.channels = 0}};
    slot->order.is_urgent = !loader_is_ready();
    supply_start(&slot->order);
    return true;
}

static void load_if_missing(segment_key key) {
    load *free_slot = NULL;
    for (load *slot = loads; slot < loads + MAX_LOADS; slot++) {
        if (slot->packed && segment_key_equal(slot->key, key)) return;
        if (!slot->packed) free_slot = slot;
    }
    if (free_slot && !shelf_has(&builder->shown.held, key) && !start_load(free_slot, key))
        shelve((segment_audio){.key = key});
}

static bool is_loading(void) {
    for (int i = 0; i < MAX_LOADS; i++)
        if (loads[i].packed) return true;
    return prefetch_is_busy();
}

static void fetch_ahead(double now_ns) {
    const clock_sync *clock = prober_clock();
    if (clock->locked && now_ns - clock->started_ns >= QUIET_START_NS)
        prefetch_next(&builder->shown.music, &needs, go_on);
}

void loader_update(void) {
    if (stopped) return;
    const double now_ns = (double)monotonic_ns();
    const uint64_t revision = builder->shown.revision;
    scene_builder_find_needs(builder, prober_clock(), now_ns, &needs);
    prefetch_protect(builder, &needs);
    const bool has_room = scene_builder_evict(builder, &needs, output_oldest_revision(), free);
    if (builder->shown.revision != revision) on_changed();
    if (!has_room) { /* loading waits, so that memory stays within the shelf's */
        uv_timer_start(&timer, on_timer, RELEASE_POLL_MS, 0);
        return;
    }
    /* What a newcomer needs first should not share the network with what it needs later. */
    has_been_ready |= builder->shown_epoch && loader_is_ready();
    const bool waits = builder->shown_epoch && !has_been_ready;
    layer_set started = 0;
    for (const segment_key *key = needs.keys; key < needs.keys + needs.count; key++) {
        if (!waits || !(started >> key->layer & 1)) load_if_missing(*key);
        started |= (layer_set)1 << key->layer;
    }
    if (is_loading()) return;
    songs_prune(builder, output_oldest_revision());
    fetch_ahead(now_ns);
}

bool loader_is_ready(void) { return shelf_has_first(&builder->shown.held, &needs); }

bool loader_has_fetched_all(void) { return prefetch_is_over(&builder->shown.music, &needs); }

void loader_stop(void) {
    stopped = true;
    uv_timer_stop(&timer);
}

void loader_free(void) {
    shelf_clear(&builder->leaving, free);
    shelf_clear(&builder->shown.held, free);
    songs_free();
}
