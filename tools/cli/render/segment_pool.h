/* The decoded segments of a render, which all its speakers share. Time passes in turns: what is wanted in one turn is
 * decoded, and lasts through the next two. One thread, except where noted. */
#pragma once

#include <stddef.h>

#include "core/music/segment_audio.h"
#include "os/failure.h"

/* Zero is empty. */
typedef struct {
    void *tree; /* of them all, for tsearch() */
    struct pooled_segment **segments;
    int count, decoded_count; /* the undecoded ones are last */
    int turn;
    size_t kept_bytes;
} segment_pool;

/* One whose loop comes round within `frames_left` is kept for then, while there is room. */
void segment_pool_want(segment_pool *self, segment_key key, int64_t frames_left);

static inline int segment_pool_count_undecoded(const segment_pool *self) { return self->count - self->decoded_count; }

/* Decodes one of those. Several threads may each decode another. */
bool segment_pool_decode(const segment_pool *self, int index, failure *why);

/* Once all are decoded. */
void segment_pool_end_turn(segment_pool *self);

/* Of a key that was wanted in the turn that has just ended. */
segment_audio segment_pool_get(const segment_pool *self, segment_key key);

void segment_pool_free(segment_pool *self);
