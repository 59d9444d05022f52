#include "client/native/songs.h"

#include <string.h>

#include "client/native/supply.h"
#include "os/monotonic.h"

/* More than a host can put into a timeline by hand; beyond it, a song waits for an earlier one to leave. */
enum { MAX_SONGS = 16 };

/* However often a server names a song that it does not give. */
static const int64_t FAILURE_REST_NS = 500000000;

typedef struct {
    supply_order order; /* first, so that the order leads back here */
    song *packed;
    bool loading;
    int64_t resting_until_ns;
} song_slot;

static song_slot slots[MAX_SONGS];
static void (*on_loaded)(void);

void songs_init(void (*loaded)(void)) { on_loaded = loaded; }

static bool parse(supply_order *order, const blob *manifest, failure *why) {
    return (((song_slot *)order)->packed = song_parse(manifest->bytes, manifest->size, why));
}

static void on_done(supply_order *order, bool ok) {
    ((song_slot *)order)->loading = false;
    ((song_slot *)order)->resting_until_ns = ok ? 0 : monotonic_ns() + FAILURE_REST_NS;
    if (ok) on_loaded();
}

/* The song's slot, or else a free one, or NULL. */
static song_slot *find_slot(const hash *id, bool *is_free) {
    song_slot *free_slot = NULL;
    *is_free = false;
    for (song_slot *slot = slots; slot < slots + MAX_SONGS; slot++) {
        if (!slot->loading && !slot->packed && monotonic_ns() >= slot->resting_until_ns)
            free_slot = slot;
        else if (hash_prefix(&slot->order.name) == hash_prefix(id)) /* the core tells songs apart by this much */
            return slot;
    }
    *is_free = free_slot;
    return free_slot;
}

const song *songs_need(const hash *id) {
    bool is_free;
    song_slot *slot = find_slot(id, &is_free);
    if (!is_free) return !slot || slot->loading || !hash_equal(&slot->order.name, id) ? NULL : slot->packed;
    *slot = (song_slot){.order = {.song_id = *id, .name = *id, .use = parse, .done = on_done, .is_urgent = true},
                        .loading = true};
    supply_start(&slot->order);
    return NULL;
}

void songs_take(const char *manifest) {
    bool is_free;
    const hash id = hash_of(manifest, strlen(manifest));
    song_slot *slot = find_slot(&id, &is_free);
    if (is_free)
        *slot = (song_slot){.order = {.song_id = id, .name = id},
                            .packed = song_parse(manifest, strlen(manifest), &(failure){.code = NULL})};
}

const song *songs_find(uint64_t shape_id) {
    for (const song_slot *slot = slots; slot < slots + MAX_SONGS; slot++)
        if (!slot->loading && slot->packed && slot->packed->shape.id == shape_id) return slot->packed;
    return NULL;
}

static bool has_song(const timeline *line, const song_shape *shape) {
    for (int i = 0; i < line->count; i++)
        if (line->entries[i].song == shape) return true;
    return false;
}

bool songs_are_missing(const timeline *line) { return has_song(line, NULL); }

void songs_prune(const scene_builder *builder, uint64_t oldest_revision) {
    if (oldest_revision < builder->shown.revision) return;
    for (song_slot *slot = slots; slot < slots + MAX_SONGS; slot++) {
        if (slot->loading || !slot->packed || has_song(&builder->offered.timeline, &slot->packed->shape) ||
            has_song(&builder->shown.music.timeline, &slot->packed->shape) ||
            builder->offered.coming == &slot->packed->shape || builder->shown.music.coming == &slot->packed->shape)
            continue;
        song_free(slot->packed);
        slot->packed = NULL;
    }
}

void songs_free(void) {
    for (song_slot *slot = slots; slot < slots + MAX_SONGS; slot++) song_free(slot->packed);
}
