#include "tools/load/downloads.h"

#include "net/loop.h"
#include "os/memory.h"
#include "os/monotonic.h"
#include "os/text.h"
#include "tools/load/prober.h"

/* As client/web/speaker/loader.js has them. */
enum { QUIET_START_MS = 1500, AHEAD_REST_MS = 60 };

static song *packed;

void downloads_init(guest *self) {
    self->pages_left = self->all->page_count;
    loop_timer_init(&self->rest, self);
}

/* Takes over `name`, which is below the session's address. */
static void get(guest *self, char *name, const channel_events *events, void *owner) {
    char *path = text_format("%ss/%s/%s", self->all->server.root, self->all->server.session, name);
    channel_open(&self->ends, path, events, owner);
    free(path);
    free(name);
}

static bool count(guest *self, const blob *body) {
    self->tally.failures += !body;
    self->tally.downloaded_bytes += body ? body->size : 0;
    return body;
}

static void on_page_file(void *owner, const blob *body) {
    guest *self = owner;
    count(self, body);
    self->pages_left--;
    if (downloads_have_page(self)) guest_connect(self);
}

bool downloads_have_page(guest *self) {
    static const channel_events EVENTS = {.closed = on_page_file};
    const int total = self->all->page_count;
    while (self->pages_asked < total && self->pages_asked - (total - self->pages_left) < GUEST_MAX_LOADS)
        get(self, text_format("%s", self->all->page_paths[self->pages_asked++]), &EVENTS, self);
    return !self->pages_left;
}

static void on_manifest(void *owner, const blob *body) {
    guest *self = owner;
    self->is_fetching_manifest = false;
    if (count(self, body) && !packed) packed = song_parse(body->bytes, body->size, &(failure){0});
    self->has_manifest = body && packed;
    if (self->has_manifest) guest_offer_state(self);
}

bool downloads_have_song(guest *self, const char *id) {
    static const channel_events EVENTS = {.closed = on_manifest};
    if (self->has_manifest || self->is_fetching_manifest) return self->has_manifest;
    self->is_fetching_manifest = true;
    get(self, text_format("songs/%s/" SONG_FILE, id), &EVENTS, self);
    return false;
}

const song *downloads_find_song(const hash *id) { return hash_equal(id, &packed->id) ? packed : NULL; }

static void on_rested(uv_timer_t *timer) { guest_update(timer->data); }

static void on_segment(void *owner, const blob *body) {
    guest_load *load = owner;
    guest *self = load->owner;
    load->owner = NULL;
    if (load->is_ahead) uv_timer_start(&self->rest, on_rested, AHEAD_REST_MS, 0);
    if (!count(self, body)) return;
    self->fetched = memory_resize(self->fetched, self->fetched_count + 1, sizeof *self->fetched);
    self->fetched[self->fetched_count++] = load->key;
    guest_update(self);
}

/* Whether it is there. If not, it is fetched as soon as a slot is free. */
static bool want(guest *self, segment_key key, bool is_ahead) {
    static const channel_events EVENTS = {.closed = on_segment};
    const hash *name = song_segment(packed, key.arrangement, key.layer, key.index);
    if (!name || self->all->have_stems || segment_key_is_among(key, self->fetched, self->fetched_count)) return true;
    guest_load *slot = NULL;
    for (guest_load *load = self->loads; load < self->loads + GUEST_MAX_LOADS; load++) {
        if (load->owner && segment_key_equal(load->key, key)) return false;
        if (!load->owner) slot = load;
    }
    if (!slot) return false;
    *slot = (guest_load){self, key, is_ahead};
    get(self, text_format("songs/%s/%s" SONG_SEGMENT_SUFFIX, packed->id.text, name->text), &EVENTS, slot);
    return false;
}

static void fetch_ahead(guest *self, const shelf_needs *needs) {
    if (!self->tally.ready_ns || monotonic_ns() - self->tally.ready_ns < QUIET_START_MS * INT64_C(1000000) ||
        uv_is_active((uv_handle_t *)&self->rest))
        return;
    for (int i = 0; i < GUEST_MAX_LOADS; i++)
        if (self->loads[i].owner) return;
    for (segment_key key; prefetch_order_next(&self->order, &self->builder.offered, needs, &key);)
        if (!want(self, key, true)) return;
    if (!self->tally.stocked_ns) self->tally.stocked_ns = monotonic_ns();
}

bool downloads_update(guest *self) {
    scene_builder *builder = &self->builder;
    shelf_needs needs;
    scene_builder_find_needs(builder, &self->clock, prober_local_ns(self, (double)monotonic_ns()), &needs);
    scene_builder_evict(builder, &needs, builder->shown.revision, free);
    for (const segment_key *key = needs.keys; key < needs.keys + needs.count; key++)
        if (!shelf_has(&builder->shown.held, *key) && want(self, *key, false))
            shelf_add(&builder->shown.held, (segment_audio){.key = *key});
    fetch_ahead(self, &needs);
    return shelf_has_first(&builder->shown.held, &needs);
}
