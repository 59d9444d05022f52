/* Goes once through every segment that a speaker may come to play, so that each can be fetched ahead of need. */
#pragma once

#include "core/music/shelf.h"

/* Zero has not begun. */
typedef struct {
    uint64_t course; /* a digest of the songs and their layers */
    int song, left_of_song;
    segment_key next;
    int remaining;
} prefetch_order;

/* The next segment of the songs that play now or later or stand by, for the seat that the score comes to. When those
 * change it starts again, from what is needed now. False once it has been through them all. */
bool prefetch_order_next(prefetch_order *order, const score *music, const shelf_needs *needs, segment_key *key);

/* Whether prefetch_order_next() would return false. */
bool prefetch_order_is_over(const prefetch_order *order, const score *music, const shelf_needs *needs);
