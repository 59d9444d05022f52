/* Picks the lowest-latency samples out of a burst of probes. */
#pragma once

#include "core/clock/envelope.h"

enum {
    BURST_PROBES = 8,
    BURST_KEPT = 2, /* in each direction: a third is too slow to carry weight in the fit */
};

/* One answered probe. */
typedef struct {
    double sent_ns, answered_ns; /* local time */
    double server_received_ns, server_sent_ns;
} exchange;

/* The fastest way up and the fastest way down are seldom the same probe, so each has its own list. Zero is empty. */
typedef struct {
    int count;
    crossing up[BURST_KEPT], down[BURST_KEPT]; /* fastest first */
    exchange best;                             /* the shortest round trip */
} burst;

double exchange_round_trip_ns(const exchange *probe);

/* Server time minus local time, if both ways took equally long. */
double exchange_offset_ns(const exchange *probe);

void burst_add(burst *samples, const exchange *probe);
