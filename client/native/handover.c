#include "client/native/handover.h"

#include <string.h>

enum { SLOT_BITS = 3, NEWER = 4 };

void handover_put(handover *self, const void *latest) {
    memcpy(self->slots + self->writing * self->size, latest, self->size);
    self->writing = atomic_exchange(&self->between, self->writing | NEWER) & SLOT_BITS;
}

const void *handover_take(handover *self) {
    if (atomic_load(&self->between) & NEWER) self->reading = atomic_exchange(&self->between, self->reading) & SLOT_BITS;
    return self->slots + self->reading * self->size;
}
