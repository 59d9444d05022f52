/* The output's clock, and a player for each bus. Frames count from the start of the AudioContext. */
#include <math.h>
#include <stdlib.h>

#include "client/web/shim/shim.h"
#include "core/clock/browser_clock.h"

/* The chirp, the sweep and the clicks have a bus of their own, because they must be heard at any volume. */
enum { BUS_MUSIC, BUS_SIGNALS, BUS_COUNT };
enum { CHANNELS = 2 };

static browser_clock dac;
static player players[BUS_COUNT];
static float *chunk;
static int chunk_frames;
static int64_t chirp_frame, sweep_frame;
static float signal_gain;
static bool clicks;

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
    return player_frame_at(&builder.shown, browser_clock_leaves_ns(&dac, (int64_t)frame));
}

/* They take effect with the next offer. */
void EXPORT(output_signal)(double chirp_at_frame, double sweep_at_frame, bool click_test, double ceiling) {
    signal_gain = score_gain_of_volume(ceiling);
    sweep_frame = (int64_t)sweep_at_frame;
    chirp_frame = (int64_t)chirp_at_frame;
    clicks = click_test;
}

static const scene *scene_of(int bus) {
    static scene signals; /* its shelf stays empty */
    if (bus == BUS_MUSIC) return &builder.shown;
    signals.revision = builder.shown.revision;
    signals.clock = builder.shown.clock;
    signals.trim_ns = builder.shown.trim_ns;
    signals.music = builder.shown.music;
    signals.music.chirp_frame = builder.shown_epoch ? chirp_frame : 0;
    signals.music.signal_gain = signal_gain;
    signals.music.sweep_frame = builder.shown_epoch ? sweep_frame : 0;
    signals.music.clicks = builder.shown_epoch && clicks;
    return &signals;
}

/* Whether what has been rendered up to `frame` is no longer what should be heard. */
bool EXPORT(bus_is_outdated)(int bus, double frame) {
    return player_is_outdated(&players[bus], scene_of(bus), browser_clock_leaves_ns(&dac, (int64_t)frame));
}

double EXPORT(bus_position)(int bus) { return player_position(&players[bus]); }

void EXPORT(bus_rewind)(int bus, double position) { player_rewind(&players[bus], position); }

void EXPORT(bus_interrupt)(int bus) { player_interrupt(&players[bus]); }

/* The chunk that starts at `frame`, interleaved, or NULL if it is silent. */
const float *EXPORT(bus_render)(int bus, double frame) {
    player_render(&players[bus], scene_of(bus), browser_clock_leaves_ns(&dac, (int64_t)frame),
                  browser_clock_fit(&dac)->frame_ns, chunk, chunk_frames);
    for (int i = 0; i < CHANNELS * chunk_frames; i++)
        if (chunk[i] != 0) return chunk;
    return NULL;
}
