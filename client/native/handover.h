/* Passes whole scenes from one thread to the audio thread, and neither ever waits: a triple buffer. */
#pragma once

#include <stdatomic.h>

#include "core/music/player.h"

typedef struct {
    scene slots[3];
    int writing, reading;
    atomic_int between; /* the third slot, and whether it is newer than the reader's */
} handover;

void handover_init(handover *self);

void handover_put(handover *self, const scene *latest);

/* Real-time safe. The scene stays as it is until the next call. */
const scene *handover_take(handover *self);
