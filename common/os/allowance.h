/* A limit on how often something may happen: a burst at once, and a steady rate after that. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double burst, per_s;
} rate_limit;

/* Zero is unused. */
typedef struct {
    double used, at_s;
} allowance;

static inline bool allowance_has_room(allowance *self, rate_limit limit, double now_s) {
    *self = (allowance){fmax(0, self->used - fmax(0, now_s - self->at_s) * limit.per_s), now_s};
    return self->used + 1 <= limit.burst;
}

/* False, spending nothing, if there is no room. */
static inline bool allowance_spend(allowance *self, rate_limit limit, double now_s) {
    if (!allowance_has_room(self, limit, now_s)) return false;
    self->used++;
    return true;
}
