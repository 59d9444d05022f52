#include "client/native/handover.h"

enum { SLOT_BITS = 3, NEWER = 4 };

void handover_init(handover *self) {
    self->writing = 0;
    self->reading = 1;
    atomic_init(&self->between, 2);
}

void handover_put(handover *self, const scene *latest) {
    self->slots[self->writing] = *latest;
    self->writing = atomic_exchange(&self->between, self->writing | NEWER) & SLOT_BITS;
}

const scene *handover_take(handover *self) {
    if (atomic_load(&self->between) & NEWER) self->reading = atomic_exchange(&self->between, self->reading) & SLOT_BITS;
    return &self->slots[self->reading];
}
