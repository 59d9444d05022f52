#include "server/tuning/tuning_private.h"

#include "os/memory.h"

tuning *first_tuning;

tuning *tuning_find(const struct session *session) {
    tuning *self = first_tuning;
    while (self && self->session != session) self = self->next;
    return self;
}

tuning *tuning_of(struct session *session) {
    tuning *self = tuning_find(session);
    if (self) return self;
    self = memory_new(1, sizeof *self);
    self->session = session;
    self->next = first_tuning;
    return first_tuning = self;
}
