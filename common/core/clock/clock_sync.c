#include "core/clock/clock_sync.h"

#include <math.h>
#include <string.h>

/* Error falls with the square root of the probes sent, so a newcomer sends many until it is as good as the rest. */
static const double JOINING_NS = 17e9;
static const double MIN_JOINING_NS = 3e9;
/* Within a third of a sample, as on a cable, more probes would only cost CPU time. */
static const double GOOD_ENOUGH_TO_REST_NS = 7e3, RESTING_INTERVAL_NS = 125e6;
static const double HURRY = 2, HURRY_NS = 1.5e9; /* around first sound, every millisecond counts */
/* A probe that follows another more closely than this queues behind it, and teaches nothing. */
static const double SPACING_PER_QUEUEING = 1.3, QUEUEING_LEARNING = 0.15;
/* Before the queueing is known, the shortest round trip stands for it, and the first probes suit a crowded network. */
static const double SPACING_PER_ROUND_TRIP = 1.5, FIRST_SPACING_NS = 15e6;
/* Wi-Fi dozes 40 ms after traffic at the earliest, and a burst must keep it awake. */
static const double MAX_SPACING_NS = 30e6;

/* The bar for first sound starts here and is lowered as the guest waits, until the wait is over. */
static const double GOOD_NS = 250e3, LOWEST_BAR_NS = 5e6;
static const double PATIENCE_NS = 0.11e9;
static const double MAX_WAIT_NS = 2.7e9;
static const int MIN_SAMPLES_TO_LOCK = 3 * BURST_KEPT;

/* Beyond the coarsest browser timer, which steps by 1 ms. */
static const double IMPOSSIBLE_NS = 2e6;
static const double MAX_SOLVE_INTERVAL_NS = 2e9;
static const double SLOW_ROUND_TRIP_DECAY = 0.99; /* per burst */

void clock_sync_init(clock_sync *sync) {
    memset(sync, 0, sizeof *sync);
    clock_fit_init(&sync->fit);
}

static void start_over(clock_sync *sync, double now_ns) {
    clock_fit_restart(&sync->fit);
    memset(sync->in_flight, 0, sizeof sync->in_flight);
    sync->open_burst.count = sync->impossible_count = 0;
    sync->locked = false;
    sync->least_round_trip_ns = INFINITY;
    sync->started_ns = sync->next_solve_ns = now_ns;
}

void clock_sync_follow(clock_sync *sync, uint32_t epoch, probe_rate rate, double now_ns) {
    sync->rate = rate;
    if (epoch == sync->epoch) return;
    sync->epoch = epoch;
    if (!sync->has_head_start) start_over(sync, now_ns);
    if (sync->locked) sync->map_epoch = epoch;
    sync->has_head_start = false;
}

bool clock_sync_start_early(clock_sync *sync, double now_ns) {
    if (sync->epoch != PROBE_ANY_EPOCH) return false;
    sync->rate = PROBE_RATE_FULL;
    sync->has_head_start = true;
    start_over(sync, now_ns);
    return true;
}

static double mean_interval_ns(const clock_sync *sync, double now_ns) {
    const double steady_ns = 1e9 / sync->rate.steady_hz;
    const double age_ns = now_ns - sync->started_ns;
    if (age_ns > MIN_JOINING_NS && clock_sync_uncertainty_ns(sync, now_ns) < GOOD_ENOUGH_TO_REST_NS)
        return fmax(steady_ns, RESTING_INTERVAL_NS);
    if (age_ns > JOINING_NS) return steady_ns;
    const double allowed_ns = 1e9 / sync->rate.joining_hz / (age_ns < HURRY_NS ? HURRY : 1);
    const double apart_ns = age_ns < HURRY_NS
                                ? fmin(FIRST_SPACING_NS, SPACING_PER_ROUND_TRIP * sync->least_round_trip_ns)
                                : SPACING_PER_QUEUEING * sync->queueing_ns;
    return fmin(steady_ns, fmax(allowed_ns, apart_ns));
}

double clock_sync_probe(clock_sync *sync, double now_ns, uint8_t request[PROBE_BYTES]) {
    const uint16_t sequence = sync->sequence++;
    const int slot = sequence % CLOCK_SYNC_IN_FLIGHT;
    sync->in_flight[slot].sequence = sequence;
    sync->in_flight[slot].waiting = true;
    sync->in_flight[slot].sent_ns = now_ns;
    probe_write_request(request, sync->epoch, sequence);

    const double mean_ns = mean_interval_ns(sync, now_ns);
    const double spacing_ns = fmin(mean_ns, MAX_SPACING_NS);
    return sync->sequence % BURST_PROBES ? spacing_ns : BURST_PROBES * (mean_ns - spacing_ns) + spacing_ns;
}

static bool is_good_enough(const clock_sync *sync, double now_ns) {
    const double waited = now_ns - sync->started_ns;
    if (waited >= MAX_WAIT_NS) return sync->fit.solved;
    const double uncertainty_ns = clock_sync_uncertainty_ns(sync, now_ns), impatience = fmax(1, waited / PATIENCE_NS);
    /* One that is playing has less to gain by haste, and a restarted server takes its word for where the music is. */
    if (sync->map_epoch) return sync->fit.count >= 3 * MIN_SAMPLES_TO_LOCK && uncertainty_ns < GOOD_NS * impatience;
    /* Probes that all queued behind a download agree with each other, and only their delay gives them away. */
    const double doubt_ns = fmax(uncertainty_ns, sqrt(uncertainty_ns * sync->fit.doubtful_delay_ns));
    return sync->fit.count >= MIN_SAMPLES_TO_LOCK && doubt_ns < fmin(GOOD_NS * impatience * impatience, LOWEST_BAR_NS);
}

static void solve(clock_sync *sync, double now_ns) {
    clock_fit_solve(&sync->fit, now_ns);
    sync->locked = sync->locked || is_good_enough(sync, now_ns);
    if (!sync->locked) return;
    /* A tenth more samples is the least that is worth a new fit. */
    sync->next_solve_ns = now_ns + fmin((now_ns - sync->started_ns) / 10, MAX_SOLVE_INTERVAL_NS);
    sync->map = sync->fit.map;
    sync->map_epoch = sync->epoch;
}

static void close_burst(clock_sync *sync, double now_ns) {
    if (!sync->open_burst.count) return;
    clock_fit_add(&sync->fit, &sync->open_burst);
    sync->latest_best = sync->open_burst.best;
    const double floor_ns =
        sync->fit.solved ? 2 * sync->fit.chosen.delay_ns : exchange_round_trip_ns(&sync->latest_best) / 2;
    const double queueing_ns = fmin(exchange_round_trip_ns(&sync->latest_best) - floor_ns, MAX_SPACING_NS);
    sync->queueing_ns += QUEUEING_LEARNING * (queueing_ns - sync->queueing_ns);
    sync->open_burst.count = sync->impossible_count = 0;
    sync->slow_round_trip_ns *= SLOW_ROUND_TRIP_DECAY;
    if (now_ns >= sync->next_solve_ns) solve(sync, now_ns);
}

/* By the fit, this probe arrived somewhere before it left: one of the clocks has stepped, as after a suspend. */
static bool is_impossible(const clock_sync *sync, const exchange *probe) {
    const double error = exchange_offset_ns(probe) - clock_map_offset_ns(&sync->fit.map, probe->answered_ns);
    return fabs(error) - exchange_round_trip_ns(probe) / 2 >
           IMPOSSIBLE_NS + clock_sync_uncertainty_ns(sync, probe->answered_ns);
}

bool clock_sync_answer(clock_sync *sync, const uint8_t *message, size_t size, double received_ns) {
    probe_reply reply;
    if (!probe_read_reply(message, size, &reply)) return false;
    const int slot = reply.sequence % CLOCK_SYNC_IN_FLIGHT;
    if (!sync->in_flight[slot].waiting || sync->in_flight[slot].sequence != reply.sequence) return false;
    sync->in_flight[slot].waiting = false;

    const exchange probe = {sync->in_flight[slot].sent_ns, received_ns, reply.received_ns, reply.sent_ns};
    if (exchange_round_trip_ns(&probe) < -IMPOSSIBLE_NS) return true;
    if (is_impossible(sync, &probe)) {
        if (++sync->impossible_count > 1) start_over(sync, received_ns);
        return true;
    }
    if (reply.sequence / BURST_PROBES != sync->burst_sequence) close_burst(sync, received_ns);
    sync->burst_sequence = reply.sequence / BURST_PROBES;
    burst_add(&sync->open_burst, &probe);
    if (exchange_round_trip_ns(&probe) < sync->least_round_trip_ns) {
        sync->least_round_trip_ns = exchange_round_trip_ns(&probe);
        sync->rough_offset_ns = exchange_offset_ns(&probe);
    }
    sync->slow_round_trip_ns = fmax(sync->slow_round_trip_ns, exchange_round_trip_ns(&probe));
    if (reply.sequence % BURST_PROBES == BURST_PROBES - 1) close_burst(sync, received_ns);
    return true;
}

double clock_sync_guess_ns(const clock_sync *sync, double local_ns) {
    if (sync->fit.solved) return clock_map_server_ns(&sync->fit.map, local_ns);
    return sync->epoch && isfinite(sync->least_round_trip_ns) ? local_ns + sync->rough_offset_ns : NAN;
}

double clock_sync_uncertainty_ns(const clock_sync *sync, double now_ns) {
    return clock_fit_uncertainty_ns(&sync->fit, now_ns);
}

bool clock_sync_is_unsure(const clock_sync *sync, double now_ns) {
    return clock_sync_uncertainty_ns(sync, now_ns) > SYNC_UNSURE_NS;
}
