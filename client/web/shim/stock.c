/* The shelf: which segments to load, and the memory that they are loaded into. */
#include <stdlib.h>
#include <string.h>

#include "client/web/shim/shim.h"
#include "core/music/prefetch_order.h"

static shelf_needs needs;
static prefetch_order order;

static const double *describe(segment_key key) {
    const double found[] = {(double)key.song_id, key.arrangement, key.layer, key.index};
    static double results[sizeof found / sizeof *found];
    return memcpy(results, found, sizeof found);
}

/* Returns how many segments are needed soon. */
int EXPORT(stock_update)(double now_ms) {
    scene_builder_find_needs(&builder, &server_clock, now_ms * NS_PER_MS, &needs);
    scene_builder_evict(&builder, &needs, output_oldest_revision(), free);
    return needs.count;
}

/* The key of one of those, soonest first, or NULL if it is on the shelf. */
const double *EXPORT(stock_missing)(int need) {
    return shelf_has(&builder.shown.held, needs.keys[need]) ? NULL : describe(needs.keys[need]);
}

bool EXPORT(stock_is_ready)(void) { return shelf_has_first(&builder.shown.held, &needs); }

int EXPORT(stock_lead_frames)(void) { return SEGMENT_LEAD_FRAMES; }

int EXPORT(stock_spare_frames)(void) { return SEGMENT_SPARE_FRAMES; }

/* Shelves a segment, and returns where its samples are to be written at once. NULL for silence, which has no
 * channels, or if there is no room. */
int16_t *EXPORT(stock_add)(uint32_t song_id, int arrangement, int layer, int index, int channels, int frames) {
    int16_t *samples = channels ? calloc((size_t)channels * frames, sizeof *samples) : NULL;
    const segment_audio segment = {{song_id, arrangement, layer, index}, channels, frames, samples, 0};
    if ((channels && !samples) || !shelf_add(&builder.shown.held, segment)) {
        free(samples);
        return NULL;
    }
    builder.shown.revision++;
    return samples;
}

/* Follows the writing of the samples. */
void EXPORT(stock_finish_adding)(void) {
    segment_audio_measure(&builder.shown.held.segments[builder.shown.held.count - 1]);
}

/* The key of the next segment to fetch ahead of need, or NULL. */
const double *EXPORT(stock_prefetch_next)(void) {
    segment_key key;
    return prefetch_order_next(&order, &builder.shown.music, &needs, &key) ? describe(key) : NULL;
}

int EXPORT(stock_prefetch_remaining)(void) { return order.remaining; }

void EXPORT(stock_prefetch_restart)(void) { order = (prefetch_order){0}; }
