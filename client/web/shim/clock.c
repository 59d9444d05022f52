/* Probes, and the server clock that comes of them. */
#include <math.h>
#include <string.h>

#include "client/web/shim/shim.h"

clock_sync server_clock;
scene_builder builder;

static uint8_t message[PROBE_BYTES];

/* Also falls silent, until there is a new offer and a good clock. */
void EXPORT(clock_reset)(void) {
    clock_sync_init(&server_clock);
    builder.shown.music = (score){0};
    builder.shown.revision++;
    builder.shown_epoch = 0;
    builder.offer_waiting = false;
}

void EXPORT(clock_follow)(uint32_t epoch, double joining_hz, double steady_hz, double now_ms) {
    clock_sync_follow(&server_clock, epoch, (probe_rate){joining_hz, steady_hz}, now_ms * NS_PER_MS);
}

/* Where clock_probe() leaves a request and clock_answer() finds a reply. */
uint8_t *EXPORT(clock_message)(void) { return message; }

/* Returns the milliseconds until the next is due. */
double EXPORT(clock_probe)(double now_ms) {
    return clock_sync_probe(&server_clock, now_ms * NS_PER_MS, message) / NS_PER_MS;
}

bool EXPORT(clock_answer)(double received_ms) {
    const bool ours = clock_sync_answer(&server_clock, message, sizeof message, received_ms * NS_PER_MS);
    scene_builder_update(&builder, &server_clock);
    return ours;
}

/* Server time, or NaN until the clock is good. */
double EXPORT(clock_frame_at)(double local_ms) {
    if (!server_clock.map_epoch) return NAN;
    return timeline_frame_at(clock_map_server_ns(&server_clock.map, local_ms * NS_PER_MS));
}

uint32_t EXPORT(clock_playing_epoch)(void) { return builder.shown_epoch; }

/* The frames that carry the song position over to a restarted server, or NaN. */
double EXPORT(clock_shift)(void) {
    int64_t frames;
    return scene_builder_epoch_shift(&builder, &server_clock, &frames) ? (double)frames : NAN;
}

const double *EXPORT(clock_health)(double now_ms) {
    const exchange *best = &server_clock.latest_best;
    const double output_ns = output_uncertainty_ns();
    const double uncertainty_ns = hypot(clock_sync_uncertainty_ns(&server_clock, now_ms * NS_PER_MS), output_ns);
    const double found[] = {
        server_clock.fit.solved,
        uncertainty_ns > SYNC_UNSURE_NS,
        server_clock.slow_round_trip_ns / NS_PER_MS,
        exchange_offset_ns(best) / 1e3,
        exchange_round_trip_ns(best) / 1e3,
        clock_map_offset_ns(&server_clock.fit.map, best->sent_ns) / 1e3,
        server_clock.fit.map.drift * 1e6,
        uncertainty_ns / 1e3,
        output_ns / 1e3,
    };
    static double results[sizeof found / sizeof *found];
    return memcpy(results, found, sizeof found);
}
