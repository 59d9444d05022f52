#include "core/clock/burst.h"

double exchange_round_trip_ns(const exchange *probe) {
    return (probe->answered_ns - probe->sent_ns) - (probe->server_sent_ns - probe->server_received_ns);
}

double exchange_offset_ns(const exchange *probe) {
    return probe->server_received_ns - probe->sent_ns - exchange_round_trip_ns(probe) / 2;
}

static void keep_if_fast(crossing kept[BURST_KEPT], int seen, crossing sample) {
    int place = seen < BURST_KEPT ? seen : BURST_KEPT;
    for (; place > 0 && sample.transit_ns < kept[place - 1].transit_ns; place--)
        if (place < BURST_KEPT) kept[place] = kept[place - 1];
    if (place < BURST_KEPT) kept[place] = sample;
}

void burst_add(burst *samples, const exchange *probe) {
    keep_if_fast(samples->up, samples->count, (crossing){probe->sent_ns, probe->server_received_ns - probe->sent_ns});
    keep_if_fast(samples->down, samples->count,
                 (crossing){probe->answered_ns, probe->answered_ns - probe->server_sent_ns});
    if (!samples->count++ || exchange_round_trip_ns(probe) < exchange_round_trip_ns(&samples->best))
        samples->best = *probe;
}
