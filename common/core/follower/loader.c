#include "core/follower/loader.h"

#include <math.h>

static const double RELEASE_POLL_NS = 15e6, FAILURE_REST_NS = 250e6;
/* Downloads queue in front of probes, so fetching ahead lets the clock have a quiet start. Probes over TCP suffer most,
 * and are left a gap after each file. */
static const double QUIET_START_NS = 1.5e9, GAP_NS = 60e6;
/* A cache that has failed is tried again, more and more seldom. */
static const double FIRST_CACHE_REST_NS = 1e9, LONGEST_CACHE_REST_NS = 60e9;

static bool cache_has_failed(driver_handle driver) {
    return driver.calls->cache_has_failed && driver.calls->cache_has_failed(driver.user);
}

static void shelve(loader_context with, segment_audio audio) {
    if (!shelf_add(&with.builder->shown.held, audio)) with.driver.calls->free_samples(audio.samples);
    with.builder->shown.revision++;
}

/* False if there is nothing to get. */
static bool start(loader_context with, fetch_job *job, fetch_job wish) {
    const fetch_job *manifest = song_list_find(with.songs, wish.audio.key.song_id);
    *job = wish;
    job->song_id = manifest->song_id;
    job->song = manifest->song;
    job->is_running = true;
    if (!with.driver.calls->fetch(with.driver.user, job)) job->is_running = false;
    return job->is_running;
}

static void load_if_missing(loader *self, loader_context with, segment_key key) {
    fetch_job *free_job = NULL;
    for (fetch_job *job = self->loads; job < self->loads + LOADER_MAX_LOADS; job++) {
        if (job->is_running && segment_key_equal(job->audio.key, key)) return;
        if (!job->is_running) free_job = job;
    }
    if (!free_job || shelf_has(&with.builder->shown.held, key)) return;
    if (!start(with, free_job, (fetch_job){.audio.key = key, .is_urgent = !loader_is_ready(self, with.builder)}))
        shelve(with, free_job->audio);
}

static void load_needs(loader *self, loader_context with) {
    /* What a newcomer needs first should not share the network with what it needs later. */
    self->has_been_ready |= with.builder->shown_epoch && loader_is_ready(self, with.builder);
    const bool waits = with.builder->shown_epoch && !self->has_been_ready;
    layer_set started = 0;
    for (const segment_key *key = self->needs.keys;
         key < self->needs.keys + (waits ? self->needs.layer_count : self->needs.playing_count); key++) {
        if (!waits || !(started >> key->layer & 1)) load_if_missing(self, with, *key);
        started |= (layer_set)1 << key->layer;
    }
}

static bool is_loading(const loader *self) {
    for (int i = 0; i < LOADER_MAX_LOADS; i++)
        if (self->loads[i].is_running) return true;
    return self->ahead.is_running;
}

/* One at a time, so that there is always room to load what is about to play. */
static void load_standby(loader *self, loader_context with) {
    for (int i = self->needs.playing_count; i < self->needs.count && !is_loading(self); i++)
        load_if_missing(self, with, self->needs.keys[i]);
}

/* Each song's manifest, and then its segments. */
static void fetch_ahead(loader *self, loader_context with) {
    prefetch_place *next = &self->after_ahead;
    *next = self->reached;
    for (segment_key key; prefetch_order_next(&next->order, &with.builder->shown.music, &self->needs, &key);) {
        if (next->order.course != self->reached.order.course) self->ahead_total = next->order.remaining + 1;
        const bool is_manifest = key.song_id != self->reached.song_id;
        if (is_manifest) *next = (prefetch_place){self->reached.order, key.song_id};
        if (start(with, &self->ahead, (fetch_job){.audio.key = key, .is_manifest = is_manifest, .is_ahead = true}))
            return;
        self->reached = *next;
    }
}

double loader_update(loader *self, loader_context with, double now_ns) {
    const clock_sync *clock = &with.probes->clock;
    const uint64_t oldest_revision = with.driver.calls->check_output(with.driver.user).oldest_revision;
    scene_builder_find_needs(with.builder, clock, now_ns, &self->needs);
    /* Without room, loading waits, so that memory stays within the shelf's. */
    if (!scene_builder_evict(with.builder, &self->needs, oldest_revision, with.driver.calls->free_samples))
        return now_ns + RELEASE_POLL_NS;
    if (now_ns < self->resting_until_ns) return self->resting_until_ns;
    const uint64_t revision = with.builder->shown.revision;
    load_needs(self, with);
    if (with.builder->shown.revision != revision) return now_ns; /* a change may have waited for that silence */
    if (is_loading(self)) return INFINITY;
    if (oldest_revision >= revision) song_list_prune(with.songs, with.driver, with.builder);
    if (!clock->locked) return INFINITY;
    const double ahead_ns = fmax(clock->started_ns + QUIET_START_NS, self->ahead_resting_until_ns);
    if (now_ns < ahead_ns) return ahead_ns;
    load_standby(self, with);
    if (!is_loading(self)) fetch_ahead(self, with);
    return INFINITY;
}

static double rest_after_ahead_ns(loader *self, loader_context with, bool ok) {
    if (!cache_has_failed(with.driver)) self->cache_rest_ns = 0;
    if (ok) return prober_uses_udp(with.probes) ? 0 : GAP_NS;
    if (!cache_has_failed(with.driver)) return FAILURE_REST_NS;
    return self->cache_rest_ns = fmin(fmax(2 * self->cache_rest_ns, FIRST_CACHE_REST_NS), LONGEST_CACHE_REST_NS);
}

void loader_finish(loader *self, loader_context with, fetch_job *job, bool ok, double now_ns) {
    if (job->is_ahead) {
        if (ok) self->reached = self->after_ahead;
        self->ahead_resting_until_ns = now_ns + rest_after_ahead_ns(self, with, ok);
    } else if (ok) {
        shelve(with, job->audio);
    } else {
        self->resting_until_ns = now_ns + FAILURE_REST_NS;
    }
}

bool loader_is_ready(const loader *self, const scene_builder *builder) {
    return shelf_has_first(&builder->shown.held, &self->needs);
}

bool loader_has_fetched_all(const loader *self, loader_context with) {
    return cache_has_failed(with.driver) ||
           prefetch_order_is_over(&self->reached.order, &with.builder->shown.music, &self->needs);
}

double loader_progress(const loader *self) {
    const bool has_begun = self->ahead_total && self->reached.order.course;
    return has_begun ? fmax(0, 1 - (double)self->reached.order.remaining / self->ahead_total) : 0;
}
