#include "client/native/handover.h"

#include <string.h>

enum { SLOT_BITS = 3, NEWER = 4 };

void *handover_slot(handover *self) { return self->slots + self->writing * self->size; }

void handover_pass(handover *self) {
    self->writing = atomic_exchange(&self->between, self->writing | NEWER) & SLOT_BITS;
}

void handover_put(handover *self, const void *latest) {
    memcpy(handover_slot(self), latest, self->size);
    handover_pass(self);
}

const void *handover_take(handover *self) {
    if (atomic_load(&self->between) & NEWER) self->reading = atomic_exchange(&self->between, self->reading) & SLOT_BITS;
    return self->slots + self->reading * self->size;
}
