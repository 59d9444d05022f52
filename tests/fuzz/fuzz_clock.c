/* A server that answers probes as it likes, and the music that is played by the clock that results.
 * Each record is a byte for what happens, a byte for how many probes it lasts, and eight bytes of value. */
#include <math.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/playing.h"

enum { HONEST, STEP, RATE, ROUND_TRIP, HOLD, SILENCE, NEW_EPOCH, RAW, KINDS };
enum { MAX_PROBES = 1500 };

static clock_sync sync;
static double now_ns;

/* The server's numbers wrap round. */
typedef struct {
    uint64_t offset_ns, gain_a_probe_ns;
    uint32_t round_trip_ns, hold_ns;
} server_habits;

static const song *find_song(uint64_t shape_id) {
    return shape_id == playing_song(true)->shape.id ? playing_song(true) : NULL;
}

static void probe(server_habits *server, const uint64_t *raw) {
    uint8_t message[PROBE_BYTES];
    const double wait_ns = clock_sync_probe(&sync, now_ns, message);
    REQUIRE(wait_ns > 0 && wait_ns < 1e9);
    server->offset_ns += server->gain_a_probe_ns;
    const int64_t received_ns = (int64_t)(((uint64_t)now_ns + server->offset_ns) % (INT64_MAX - UINT32_MAX));
    REQUIRE(probe_answer(message, sync.epoch, received_ns, received_ns + server->hold_ns));
    if (raw) memcpy(message + *raw % (PROBE_BYTES - sizeof *raw + 1), raw, sizeof *raw);
    clock_sync_answer(&sync, message, sizeof message, now_ns + server->round_trip_ns);
    now_ns += fmax(wait_ns, server->round_trip_ns);
}

static void follow(scene_builder *builder, uint32_t epoch) {
    score music = {.timeline = {.count = 1, .entries = {{.song = &playing_song(true)->shape, .playing = true}}},
                   .seats = {1, {{.seat = 1}}},
                   .layer_gains = {1},
                   .clicks = true};
    clock_sync_follow(&sync, epoch, PROBE_RATE_FULL, now_ns);
    if (epoch % 2)
        scene_builder_offer(builder, epoch, &music, NULL, 0); /* with an even one, the server waits for the shift */
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input = {bytes, size};
    server_habits server = {.round_trip_ns = 200000};
    scene_builder *builder = playing_start(find_song);
    now_ns = 1e9;
    clock_sync_init(&sync);
    follow(builder, PLAYING_EPOCH);
    for (int probes = 0; input.size && probes < MAX_PROBES;) {
        const int kind = (int)fuzz_take_number(&input, 1) % KINDS, count = (int)fuzz_take_number(&input, 1);
        const uint64_t value = fuzz_take_number(&input, 8);
        if (kind == STEP) server.offset_ns += value;
        if (kind == RATE) server.gain_a_probe_ns = value;
        if (kind == ROUND_TRIP) server.round_trip_ns = (uint32_t)value;
        if (kind == HOLD) server.hold_ns = (uint32_t)value;
        if (kind == SILENCE) now_ns += 1e6 * (uint32_t)value;
        if (kind == NEW_EPOCH) follow(builder, sync.epoch + 1);
        for (int i = 0; i < count; i++, probes++) probe(&server, kind == RAW ? &value : NULL);
        playing_play(&sync, now_ns);
        /* A speaker reports these in JSON, which has no NaN. */
        REQUIRE(!sync.fit.solved || isfinite(clock_sync_uncertainty_ns(&sync, now_ns) + sync.fit.map.offset_ns));
        int64_t shift_frames;
        scene_builder_epoch_shift(builder, &sync, &shift_frames);
    }
    return 0;
}
