/* Keeps the shelf stocked with what plays next, and then fills the cache, one file at a time, with all that this seat
 * may come to play. */
#pragma once

#include "core/follower/prober.h"
#include "core/follower/song_list.h"
#include "core/music/prefetch_order.h"

enum { LOADER_MAX_LOADS = 4 };

typedef struct {
    prefetch_order order;
    uint64_t song_id; /* whose manifest is in the cache */
} prefetch_place;

/* Zero has done nothing. */
typedef struct {
    shelf_needs needs;
    fetch_job loads[LOADER_MAX_LOADS], ahead;
    bool has_been_ready;
    double resting_until_ns;

    prefetch_place reached, after_ahead;
    int ahead_total; /* the most that has remained to fetch since nothing did */
    double ahead_resting_until_ns, cache_rest_ns;
} loader;

/* What a loader works on. */
typedef struct {
    driver_handle driver;
    scene_builder *builder;
    song_list *songs;
    const prober *probes;
} loader_context;

/* Starts what can be started, and may change the scene. Returns the local time at which to call it again, if nothing
 * changes before that; or infinity. */
double loader_update(loader *self, loader_context with, double now_ns);

void loader_finish(loader *self, loader_context with, fetch_job *job, bool ok, double now_ns);

/* Whether what plays now is on the shelf. */
bool loader_is_ready(const loader *self, const scene_builder *builder);

/* Whether the cache has all that it will get of the songs in the score. */
bool loader_has_fetched_all(const loader *self, loader_context with);

/* The share of that which it has, from 0 to 1. */
double loader_progress(const loader *self);
