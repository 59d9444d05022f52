/* A speaker's side of the time service: when to probe, and when the answers are good enough to play by.
 * All times are local. One thread. */
#pragma once

#include "core/clock/clock_fit.h"
#include "core/clock/probe.h"

enum { CLOCK_SYNC_IN_FLIGHT = 256 };

/* Probes a second, as the server sets them. */
typedef struct {
    double joining_hz, steady_hz;
} probe_rate;

/* For a server that is not busy. The steady rate comes to 22 kbit/s over UDP and IPv4. */
#define PROBE_RATE_FULL ((probe_rate){.joining_hz = 200, .steady_hz = 32})

/* An error that may be large enough to hear as a colouring of the sound. */
#define SYNC_UNSURE_NS 2e6

typedef struct {
    /* The results. After a step or a new epoch these keep their old values until the new ones are good. */
    uint32_t map_epoch; /* 0 until `map` is first good */
    clock_map map;
    exchange latest_best;      /* the latest burst's shortest round trip */
    double slow_round_trip_ns; /* the slowest of late */

    uint32_t epoch;
    probe_rate rate;
    clock_fit fit;
    bool locked, has_head_start;
    double started_ns, next_solve_ns;
    double least_round_trip_ns, rough_offset_ns; /* of one probe */
    double queueing_ns;                          /* in a typical burst's best round trip */
    uint16_t sequence, burst_sequence;
    struct {
        uint16_t sequence;
        bool waiting;
        double sent_ns;
    } in_flight[CLOCK_SYNC_IN_FLIGHT];
    burst open_burst;
    int impossible_count;
} clock_sync;

void clock_sync_init(clock_sync *sync);

/* Follows the server's clock of this epoch, which is not 0. A repeat of the epoch changes only the rate. */
void clock_sync_follow(clock_sync *sync, uint32_t epoch, probe_rate rate, double now_ns);

/* Lets probing begin while the speaker joins its first server, whose epoch it does not know yet. Call it for each
 * server that is tried. False once an epoch has been followed. */
bool clock_sync_start_early(clock_sync *sync, double now_ns);

/* Writes a probe to be sent at once, and returns the nanoseconds until the next is due. */
double clock_sync_probe(clock_sync *sync, double now_ns, uint8_t request[PROBE_BYTES]);

/* Takes what the server sent back. False if it answers none of our probes. */
bool clock_sync_answer(clock_sync *sync, const uint8_t *message, size_t size, double received_ns);

/* Server time, good enough to choose downloads by from the first answer on. NAN until then. */
double clock_sync_guess_ns(const clock_sync *sync, double local_ns);

double clock_sync_uncertainty_ns(const clock_sync *sync, double now_ns);

bool clock_sync_is_unsure(const clock_sync *sync, double now_ns);
