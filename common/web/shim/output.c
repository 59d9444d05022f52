/* The output's clock, and a player for each bus. Frames count from the start of the AudioContext. */
#include <math.h>
#include <stdlib.h>

#include "core/clock/browser_clock.h"
#include "web/shim/shim.h"

/* The chirp, the sweep and the clicks have a bus of their own, because they must be heard at any volume. */
enum { BUS_MUSIC, BUS_SIGNALS, BUS_COUNT };
enum { CHANNELS = 2, MARKED_CHUNKS = 128 /* about 5 s, which is more than is ever queued */ };

static browser_clock dac;
static player players[BUS_COUNT];
static player_mark marks[BUS_COUNT][MARKED_CHUNKS];
static float *chunk;
static int chunk_frames;
static scene scenes[BUS_COUNT];

void output_show(void *unused, const scene *latest) {
    (void)unused;
    for (int bus = 0; bus < BUS_COUNT; bus++) scene_copy(&scenes[bus], latest);
    scenes[BUS_MUSIC].music.signal_gain = 0;
    scenes[BUS_SIGNALS].held.count = 0;
    scenes[BUS_SIGNALS].music.tuning = (tuning_cue){0}; /* it obeys the volume */
    browser_clock_set_tuned(&dac, latest->music.tuning.seeds[0] || latest->music.routes.measured_frames[0] != 0);
}

const scene *output_music_scene(void) { return &scenes[BUS_MUSIC]; }

uint64_t output_oldest_revision(void) {
    const player *music = &players[BUS_MUSIC];
    return !chunk || music->interrupted ? UINT64_MAX : player_oldest_revision(music);
}

double output_uncertainty_ns(void) {
    return browser_clock_is_settled(&dac) ? browser_clock_uncertainty_ns(&dac) + player_lag_ns(&players[BUS_MUSIC]) : 0;
}

bool EXPORT(output_open)(double rate_hz, int frames_per_chunk) {
    if (rate_hz < PLAYER_MIN_RATE || rate_hz > PLAYER_MAX_RATE) return false;
    browser_clock_init(&dac, rate_hz);
    for (int bus = 0; bus < BUS_COUNT; bus++) player_init(&players[bus], rate_hz, CHANNELS);
    free(chunk);
    chunk_frames = frames_per_chunk;
    chunk = calloc((size_t)CHANNELS * chunk_frames, sizeof *chunk);
    return chunk;
}

void EXPORT(output_observe)(double frame, double now_ms, double latency_ms) {
    browser_clock_observe(&dac, (int64_t)frame, now_ms * NS_PER_MS, latency_ms * NS_PER_MS);
}

/* A timestamp's position falls between frames. */
void EXPORT(output_observe_stamp)(double frame, double heard_ms) {
    const double whole = floor(frame);
    browser_clock_observe_stamp(&dac, (int64_t)whole, heard_ms * NS_PER_MS - (frame - whole) * dac.stamped.frame_ns);
}

double EXPORT(output_heard_ms)(double frame) { return browser_clock_leaves_ns(&dac, (int64_t)frame) / NS_PER_MS; }

/* Of whichever is followed: the timestamps or the rendering. */
double EXPORT(output_noise_ms)(void) { return dac_fit_noise_ns(browser_clock_fit(&dac)) / NS_PER_MS; }

bool EXPORT(output_follows_stamps)(void) { return browser_clock_fit(&dac) == &dac.stamped; }

/* How fast the card's crystal is against the page's clock. */
double EXPORT(output_crystal_ppm)(void) {
    return 1e6 * (dac.rendered.nominal_frame_ns / browser_clock_fit(&dac)->frame_ns - 1);
}

/* Of the latency, since output_open(). */
int EXPORT(output_step_count)(void) { return dac.step_count; }

void EXPORT(output_restart)(void) { browser_clock_restart(&dac); }

bool EXPORT(output_is_settled)(void) { return browser_clock_is_settled(&dac); }

/* The server frame that is to be heard at one of the context's. */
double EXPORT(output_frame_at)(double frame) {
    return player_frame_at(&scenes[BUS_MUSIC], browser_clock_leaves_ns(&dac, (int64_t)frame));
}

/* Whether what has been rendered up to `frame` is no longer what should be heard. */
bool EXPORT(bus_is_outdated)(int bus, double frame) {
    return player_is_outdated(&players[bus], &scenes[bus], browser_clock_leaves_ns(&dac, (int64_t)frame));
}

static player_mark *mark_at(int bus, double frame) {
    return &marks[bus][(int64_t)frame / chunk_frames % MARKED_CHUNKS];
}

/* To render the chunk that starts at `frame` anew. */
void EXPORT(bus_rewind)(int bus, double frame) { player_rewind(&players[bus], *mark_at(bus, frame)); }

void EXPORT(bus_interrupt)(int bus) { player_interrupt(&players[bus]); }

/* The chunk that starts at `frame`, interleaved, or NULL if it is silent. */
const float *EXPORT(bus_render)(int bus, double frame) {
    *mark_at(bus, frame) = player_get_mark(&players[bus]);
    player_render(&players[bus], &scenes[bus], browser_clock_leaves_ns(&dac, (int64_t)frame),
                  browser_clock_fit(&dac)->frame_ns, chunk, chunk_frames);
    for (int i = 0; i < CHANNELS * chunk_frames; i++)
        if (chunk[i] != 0) return chunk;
    return NULL;
}
