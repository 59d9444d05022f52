/* Passes whole values to the audio thread or from it, and neither side ever waits: a triple buffer. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

typedef struct {
    char *slots;
    size_t size;
    int writing, reading;
    atomic_int between; /* the third slot, and whether it is newer than the reader's */
} handover;

/* For a static array of three values. Until the first put, the reader sees zeros. */
#define HANDOVER_OF(three)                                                                                             \
    { (char *)(three), sizeof *(three), 0, 1, 2 }

void handover_put(handover *self, const void *latest);

/* The same in two steps, for a writer that fills the slot by itself. */
void *handover_slot(handover *self);
void handover_pass(handover *self);

/* Real-time safe. The value stays as it is until the next call. */
const void *handover_take(handover *self);
